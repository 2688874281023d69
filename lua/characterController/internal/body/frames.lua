--- The time that frames are drawn by, and how a proxy's places fall in it. None of this is in the state.
require("characterController.noJit")()

local Frames = {}

--- A proxy has no ticks to be drawn between. It glides to each new place in the time of one.
---@class Glide
---@field previous Vec3 Where it is drawn from,
---@field previousEye number
---@field turned number and by how much it turns on the way.
---@field start number On the clock of `Frames.now`.
---@field frame number This and `tick` say when it was last placed outside a tick.
---@field tick number
---@field waitsForTicks boolean Whether the game has left out frames that ran no tick.
---@field eachFrame boolean

local NEVER = -math.huge

--- The moment of this frame, in ticks. Unlike `sim.ticks`, no restore or replay moves it.
---@param sim Simulation
---@return number
function Frames.now(sim)
  return sim.liveTicks + sim.alpha
end

--- False while the simulation itself runs. What a hook or a mode reads then must not depend on the frames.
---@param sim Simulation
---@return boolean
function Frames.areDrawn(sim)
  return not (sim.ticking or sim.predicting or sim.resimulating)
end

--- The share of a glide that is still to come at a moment.
---@param glide Glide
---@param moment number
---@return number
local function glideLeft(glide, moment)
  local left = 1 + glide.start - moment
  return left < 0 and 0 or left > 1 and 1 or left
end

Frames.glideLeft = glideLeft

---@return Glide
local function newGlide()
  return {
    previous = { x = 0.0, y = 0.0, z = 0.0 },
    previousEye = 0.0,
    turned = 0.0,
    start = NEVER,
    frame = NEVER,
    tick = NEVER,
    waitsForTicks = false,
    eachFrame = false,
  }
end

--- Notes a place outside a tick, and says whether the game gives one in every frame. Below the tick rate every frame
--- has a tick, so that is taken to be so until the game leaves out a frame that has none.
---@param sim Simulation
---@param glide Glide
---@return boolean
local function comesEachFrame(sim, glide)
  local frames = sim.frames - glide.frame
  if frames > 0 then
    if glide.tick == (frames > 1 and sim.frameBegan or sim.liveTicks) then
      glide.waitsForTicks = frames > 1
    end
    glide.eachFrame, glide.frame, glide.tick = frames == 1 and not glide.waitsForTicks, sim.frames, sim.liveTicks
  end
  return glide.eachFrame
end

--- For just before a proxy moves. A place that comes with a tick is drawn from that tick, and any other from now. But a
--- game that places it in every frame has worked out the frame's own place, which shows at once.
---@param core CharacterCore
---@param turn number Degrees.
---@return number late The share of a tick by which such a place lies past the last tick; 0 for any other.
function Frames.beginGlide(core, turn)
  local sim, state, glide = core.sim, core.state, core.glide or newGlide()
  local start = sim.dueTick
  core.glide = glide
  if sim.resimulating then
    return 0
  elseif not sim.busy and comesEachFrame(sim, glide) then
    glide.start = NEVER
    return sim.owed
  elseif not sim.busy and (sim.liveTicks == sim.frameBegan or sim.alpha == 1) then
    start = Frames.now(sim)
  end
  local back, from, to = glideLeft(glide, start), glide.previous, state.position
  from.x, from.y, from.z = to.x + (from.x - to.x) * back, to.y + (from.y - to.y) * back, to.z + (from.z - to.z) * back
  glide.previousEye = state.eye + (glide.previousEye - state.eye) * back
  glide.turned, glide.start = glide.turned * back + turn, start
  return 0
end

return Frames
