--- Where each character lies in memory, so that a tick can fetch the next one while it runs this one. A frame's other
--- work empties the cache, and the interpreter would wait for some sixty lines of each character, one after another.
local Native = require("characterController.native")

local Footprints = {}

-- Ticks after which a footprint is noted again: tables move as they grow, and spawning shifts the places.
local PERIOD = 32

-- Room is made for this many more characters at a time.
local SPARE = 16

--- Empty ones, with this many places.
Footprints.new = Native.newFootprints

--- Starts fetching the character at a place in the roster. It does nothing for a place past the end.
Footprints.prefetch = Native.prefetchFootprint

---@param sim Simulation
---@param first integer
---@param step integer
local function noteEvery(sim, first, step)
  local characters = sim.characters
  for place = first, #characters, step do
    local character = characters[place]
    local state = character.state
    -- stylua: ignore
    Native.noteFootprint(
      sim.world, character.id, sim.footprints, place, character, state, state.position, state.previous, state.motion,
      state.velocity, state.ground, state.input, state.input.down, state.input.pressedAt
    )
  end
end

--- Notes a share of the footprints, or all of them when the roster has outgrown their room.
---@param sim Simulation
function Footprints.refresh(sim)
  local first, step = sim.ticks % PERIOD + 1, PERIOD
  if #sim.characters > sim.footprintRoom then
    local room = #sim.characters + SPARE
    sim.footprints, sim.footprintRoom, first, step = Footprints.new(room), room, 1, 1
  end
  -- A character that a script has damaged raises its error in its own turn, which holds up no other.
  pcall(noteEvery, sim, first, step)
end

return Footprints
