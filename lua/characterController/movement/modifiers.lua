--- What the ground and the volume around a character do to its movement. Modes read these and never the bodies.
require("characterController.noJit")()

local Modifiers = {}

--- The effect of the volume that a character is in. `state.modifiers` is nil when it is in none.
---@class VolumeModifiers: Volume
---@field volume? string Its id.
---@field depth Depth
---@field swim? boolean Whether it is at medium depth or deeper in water.
---@field water? string The id of the volume that it swims in.
---@field waterLevel? number The surface, in metres over the feet.
---@field ladder? string The id of the `climb` volume.
---@field ladderTop? number Metres over the feet.
---@field ladderBottom? number

---@param key string
---@return fun(character: Character): number
local function productOf(key)
  return function(character)
    local core = character._core
    local surface, volume = core.surface, core.state.modifiers
    return (surface and surface[key] or 1) * (volume and volume[key] or 1)
  end
end

local accelerationOf = productOf("accelerationMultiplier")

Modifiers.speed = productOf("speedMultiplier")

--- `Motion.move` applies it.
Modifiers.gravity = productOf("gravityMultiplier")

--- Of the take-off speed.
Modifiers.jump = productOf("jumpMultiplier")

--- For a move that has to end, such as a mantle: never under a tenth.
---@param character Character
---@return number
function Modifiers.progress(character)
  return math.max(Modifiers.speed(character), 0.1)
end

--- With the ground's traction.
---@param character Character
---@return number
function Modifiers.acceleration(character)
  local surface = character._core.surface
  return accelerationOf(character) * (surface and surface.traction or 1)
end

return Modifiers
