--- Every tuning key's type, range, unit, default and description: the core's keys and those that modes declare.
require("characterController.noJit")()

local Check = require("characterController.internal.base.check")
local Data = require("characterController.internal.base.data")
local Values = require("characterController.internal.tuning.values")

---@class TuningDeclaration
---@field type "number"|"integer"|"boolean"|"string"|"choice"|"vector"|"direction"|"numberOrVector"|"set"|"table"|"data"
---@field description? string
---@field default? any Without one the key is absent until a layer sets it, and `false` makes it absent again.
---@field min? number For a vector, the limits hold on each axis.
---@field max? number
---@field unit? string
---@field choices? string[] For a choice. The first is the default unless there is another.
---@field fields? table<string, TuningDeclaration> For a table.

---@class Schema
---@field fields table<string, TuningDeclaration>
---@field owners table<string, string> The mode that declared each key that is not the core's.
local Schema = {}

local number, integer = Values.declareNumber, Values.declareInteger

---@return TuningDeclaration
local function choice(choices, description)
  return { type = "choice", default = choices[1], choices = choices, description = description }
end

---@return TuningDeclaration
local function bits(description)
  return { type = "integer", min = -0x80000000, max = 0xffffffff, description = description }
end

--- The keys that every character has. The upper limits keep one tick at 30 Hz within the resolver's 1 km of travel.
---@type table<string, TuningDeclaration>
local CORE_KEYS = {
  height = number(1.8, 0.02, 100, "m", "The standing capsule's height; at least twice `radius`."),
  radius = number(0.3, 0.01, 50, "m", "The capsule's radius."),
  skinWidth = number(0.01, 0, 50, "m", "The most that the capsule overlaps a solid; less than `radius`."),
  maxSlopeAngle = number(45, 0, 90, "degrees", "The steepest walkable ground."),
  stepHeight = number(0.3, 0, 100, "m", "The highest step, measured to its top."),
  groundSnapDistance = number(0.3, 0, 100, "m", "How far down a grounded character follows the ground."),
  gravity = {
    type = "numberOrVector",
    min = -1000,
    max = 1000,
    unit = "m/s²",
    description = "A vector, or a strength that pulls down. Without it, the world's gravity applies.",
  },
  up = { type = "direction", description = "The capsule's axis. Without it, +Y." },
  flatBase = {
    type = "boolean",
    default = false,
    description = "Stand level with a ledge instead of sinking at its edge.",
  },
  slopeSpeed = choice({ "horizontal", "surface" }, "Which speed is kept on a slope."),
  cornerCorrection = number(0, 0, 50, "m", "A jump that clips a ceiling's edge by less than this slips past."),
  edgeGuard = choice({ "never", "crouching", "always" }, "When it does not walk off a drop deeper than a step."),
  plane = {
    type = "table",
    description = "An upright plane that the feet stay in.",
    fields = {
      normal = { type = "direction", description = "At right angles to `up`." },
      point = {
        type = "vector",
        default = { x = 0, y = 0, z = 0 },
        min = -1e6,
        max = 1e6,
        unit = "m",
        description = "Any point in the plane.",
      },
    },
  },

  walkSpeed = number(4, 0, 1000, "m/s", "The speed at full tilt."),
  runMultiplier = number(1.8, 0, 20, nil, "Scales the speed while running."),
  groundModel = choice({ "direct", "friction" }, "How input becomes velocity on the ground."),
  acceleration = number(40, 0, 10000, "m/s²", "How fast the `friction` model gains speed."),
  friction = number(8, 0, 1000, "1/s", "How fast the `friction` model loses speed."),
  externalDamping = number(6, 0, 1000, "1/s", "How fast added velocity fades on the ground."),
  interruptSpeed = number(2, 0, 1e6, "m/s", "The velocity, added in one tick, that ends a dash, a mantle or a climb."),

  facing = choice({ "view", "move", "manual" }, "What turns the body: the view, the move input or only `setFacing`."),
  turnRate = number(720, 0, 1e6, "degrees/s", "How fast the body turns toward the move input."),

  airModel = choice({ "blend", "momentum", "strafe" }, "How input becomes velocity in the air."),
  airControlFactor = number(0.3, 0, 100, nil, "How strongly input steers in the `blend` and `momentum` models."),
  airAcceleration = number(10, 0, 10000, "m/s²", "How fast the `strafe` model gains speed."),
  airSpeedLimit = number(nil, 0, 1000, "m/s", "The `strafe` model's cap; without it, the wished speed."),
  maxFallSpeed = number(55, 0, 1000, "m/s", "The top speed of a fall."),
  fallMultiplier = number(1, 0, 100, nil, "Scales gravity on the way down."),

  jumpHeight = number(1.1, 0, 1000, "m", "The height of a full jump. Setting it clears `jumpSpeed`."),
  jumpSpeed = number(nil, 0, 1000, "m/s", "The take-off speed. Setting it clears `jumpHeight`."),
  coyoteTime = number(0.12, 0, 10, "s", "How long after leaving an edge a jump still works."),
  jumpBuffer = number(0.15, 0, 10, "s", "How long a press waits for the ground."),
  airJumps = integer(0, 0, 1000, "Extra jumps before the next landing."),
  jumpCutMultiplier = number(1, 0, 1, nil, "Scales the upward speed when jump is released."),
  slopeJump = number(0, 0, 1, nil, "The share of the ground's rise that a running jump adds."),
  rampLaunch = number(0, 0, 1, nil, "The share of a ramp's rise that is kept on running off its lip."),

  crouchMode = choice({ "hold", "toggle" }, "Whether crouch lasts while held or until the next press."),
  airCrouch = choice({ "head", "feet" }, "Which end of the capsule a crouch in the air moves."),
  crouchHeight = number(1, 0.02, 100, "m", "The crouching capsule's height, kept between twice `radius` and `height`."),
  crouchMultiplier = number(0.5, 0, 20, nil, "Scales the speed while crouching."),
  eyeHeight = number(1.65, 0, 100, "m", "The eyes above the feet. A crouch lowers them with the head."),
  eyeSmoothing = number(14, 0, 1000, "1/s", "How fast the eyes catch up after a step or a crouch; 0 turns it off."),
  correctionDistance = number(10, 0, 1e7, "m", "A load or a restore that is further off than this is not eased."),
  correctionTime = number(0, 0, 1000, "s", "How long the render calls take to ease the jump of a load or a restore."),

  inheritVelocity = choice({ "full", "horizontal", "none" }, "How much of a support's velocity is kept on leaving it."),
  inheritRotation = choice({ "yaw", "none" }, "Whether a turning support turns the character."),
  detachGrace = number(0.12, 0, 10, "s", "How long inherited velocity outlasts what moves with it beneath."),
  pushMass = number(80, 0, 1000000, "kg", "The character's mass toward dynamic bodies, and so its weight on them."),
  pushForce = number(500, 0, 10000000, "N", "The hardest that it pushes a dynamic body."),
  group = bits("The groups that the character is in. Without it, 1."),
  mask = bits("The groups that it collides with. Without it, all."),
  ignore = { type = "set", description = "Ids that it passes through, as in `{ crate = true }`." },

  preset = { type = "string", description = "The name of the preset to extend." },
  user = { type = "data", default = {}, description = "The game's own plain data." },
}

local PROPERTIES = Data.set({ "type", "description", "default", "min", "max", "unit", "choices", "fields" })

local function checkChoices(name, choices)
  if type(choices) ~= "table" or #choices == 0 then
    Check.fail(Check.mismatch(name, "a list of one or more strings", choices))
  end
  for i, item in ipairs(choices) do
    Check.type(("%s[%d]"):format(name, i), item, "string")
  end
end

local checkFields

local function checkDeclaration(name, declaration)
  Check.keys(name, declaration, PROPERTIES)
  Check.choice(name .. ".type", declaration.type, Values.TYPES)
  Check.type(name .. ".description", declaration.description or "", "string")
  Check.type(name .. ".unit", declaration.unit or "", "string")
  local min = declaration.min ~= nil and Check.number(name .. ".min", declaration.min) or nil
  if declaration.max ~= nil then
    Check.number(name .. ".max", declaration.max, min)
  end
  if declaration.type == "choice" then
    checkChoices(name .. ".choices", declaration.choices)
    declaration.default = declaration.default or declaration.choices[1]
  elseif declaration.type == "table" then
    checkFields(name .. ".fields", declaration.fields)
  end
  if declaration.default ~= nil then
    local _, message = Values.TYPES[declaration.type](declaration, declaration.default, name .. ".default")
    if message then
      Check.fail(message)
    end
  end
end

function checkFields(name, fields)
  for key, declaration in pairs(Check.type(name, fields, "table")) do
    if type(key) ~= "string" or not key:find("^[%a_][%w_]*$") then
      Check.fail(Check.mismatch(name, "keys that are names", key))
    end
    checkDeclaration(name .. "." .. key, declaration)
  end
end

local function declare(schema, mode)
  local name = ("mode %s: tuning"):format(Check.describe(mode.name))
  local problem = Data.problem(Check.type(name, mode.tuning, "table"), name)
  if problem then
    Check.fail(problem)
  end
  local fields = Data.copy(mode.tuning)
  checkFields(name, fields)
  for key, declaration in pairs(fields) do
    if schema.fields[key] then
      local owner = schema.owners[key] and "mode " .. Check.describe(schema.owners[key]) or "the core"
      Check.fail("%s.%s: already declared by %s", name, key, owner)
    end
    schema.fields[key], schema.owners[key] = declaration, mode.name
  end
end

--- Raises an error when a declaration is bad, or when a key is declared twice.
---@param modes? { name: string, tuning?: table<string, TuningDeclaration> }[]
---@return Schema
function Schema.new(modes)
  local schema = { fields = Data.copy(CORE_KEYS), owners = {} }
  for _, mode in ipairs(modes or {}) do
    if mode.tuning ~= nil then
      declare(schema, mode)
    end
  end
  return schema
end

return Schema
