--- Runs trials of one tuning, each in a world of its own. The character starts at the origin and heads along -Z.
local Check = require("characterController.internal.base.check")
local Data = require("characterController.internal.base.data")
local Frame = require("characterController.movement.frame")
local Shapes = require("characterController.testing.shapes")
local Simulation = require("characterController.simulation")
local Source = require("characterController.internal.reload.source")
local Tuning = require("characterController.tuning")
local World = require("characterController.world")

---@class SheetOptions
---@field tickRate? number 60 by default.
---@field gravity? Vec3 The world's, for a tuning that has none. By default, a new world's strength against `up`.
---@field modes? Mode[] The game's own, so that their tuning keys are known.

---@class Rig
---@field tuning table
---@field settings Settings
---@field tickRate number
---@field patience integer The ticks after which a trial is given up.
---@field far number Metres that no trial covers.
---@field private modes Mode[]
local Rig = {}
Rig.__index = Rig

Rig.MIN_TICK_RATE, Rig.MAX_TICK_RATE = 10, 1000

local OPTIONS = Data.set({ "tickRate", "gravity", "modes" })
local PATIENCE_SECONDS = 30

--- Calls `use` with a simulation, whose world is closed afterwards whatever happens.
---@private
function Rig:withSimulation(use)
  local world = World.new()
  local finished, result = pcall(function()
    local sim = Simulation.new({ world = world, tickRate = self.tickRate })
    for _, mode in ipairs(self.modes) do
      sim:addMode(mode)
    end
    return use(sim)
  end)
  world:close()
  if not finished then
    error(result, 0)
  end
  return result
end

---@param tuning table|string A table, a preset's name or a script's path.
---@param sim Simulation
---@return table
local function load(tuning, sim)
  if type(tuning) == "table" then
    return tuning
  elseif type(tuning) ~= "string" then
    Check.fail(Check.mismatch("tuning", "a table, a preset's name or a script's path", tuning))
  end
  local presets = Data.set(Tuning.getPresetNames())
  if presets[tuning] then
    return { preset = tuning }
  end
  local text, problem = Source.read(tuning)
  if not text then
    local nearest = not tuning:find("[./\\]") and Check.nearest(tuning, presets)
    Check.fail("cannot read %s%s", problem, nearest and ('; did you mean the preset "%s"?'):format(nearest) or "")
  end
  local parsed, message = Tuning.parse(text --[[@as string]], tuning, { sim = sim })
  if not parsed then
    error(message, 0)
  end
  return parsed
end

--- The same tuning for a character that stands along +Y and collides with everything.
---@param hero Character
---@param worldGravity? Vec3
---@return table
local function upright(hero, worldGravity)
  local tuning = Data.copy(hero.layers.spawn)
  if hero.settings.gravity or worldGravity then
    local x, y, z = Frame.gravity(hero)
    tuning.gravity = { x = x, y = y, z = z }
  end
  tuning.up, tuning.group, tuning.mask, tuning.ignore = false, false, false, false
  return tuning
end

---@param tuning table|string
---@param options SheetOptions
---@return Rig
function Rig.new(tuning, options)
  Check.keys("options", options, OPTIONS)
  local self = setmetatable({
    tickRate = Check.number(
      "options.tickRate",
      Check.default(options.tickRate, 60),
      Rig.MIN_TICK_RATE,
      Rig.MAX_TICK_RATE
    ),
    modes = Check.type("options.modes", Check.default(options.modes, {}), "table"),
  }, Rig)
  self:withSimulation(function(sim)
    if options.gravity ~= nil then
      sim.gravity.x, sim.gravity.y, sim.gravity.z = Check.vector("options.gravity", options.gravity, 1000)
    end
    local hero = sim:spawn({ tuning = load(tuning, sim) })
    self.tuning, self.settings = upright(hero, options.gravity), hero.settings
  end)
  local settings = self.settings
  local gait = math.max(1, settings.runMultiplier, settings.crouchMultiplier)
  local fastest = math.max(settings.walkSpeed * gait, settings.dash and settings.dash.speed or 0)
  self.patience, self.far = math.ceil(PATIENCE_SECONDS * self.tickRate), 100 + math.min(fastest * 100, 9e5)
  return self
end

--- A block across the track, between two distances along it.
---@param id string
---@param from number
---@param to number
---@param bottom number
---@param top number
---@return table body
function Rig:block(id, from, to, bottom, top)
  local side = 100 + self.settings.radius
  return Shapes.block(id, { -side, bottom, -to }, { side, top, -from })
end

--- Level ground from behind the start.
---@param to? number Where it ends; out of reach by default.
---@return table body
function Rig:floor(to)
  return self:block("floor", -100, to or self.far, -1, 0)
end

--- Returns what `drive` does, given a fresh character among these bodies.
---@generic T
---@param bodies table[]
---@param drive fun(hero: Character): T
---@return T
function Rig:trial(bodies, drive)
  return self:withSimulation(function(sim)
    for _, body in ipairs(bodies) do
      sim.world:add(body)
    end
    return drive(sim:spawn({ tuning = self.tuning }))
  end)
end

return Rig
