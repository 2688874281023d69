-- Characters with every ability play at random in the yard, and each is judged after every tick.
local Judge = require("spec.fixtures.resolver.judge")
local Simulation = require("characterController.simulation")
local Space = require("spec.fixtures.space")
local Yard = require("spec.soak.yard")

local vector = Space.vector

local Soak = {}

local ABILITIES = { "dash", "mantle", "wallKick", "fly", "swim", "climb" }

local TUNINGS = {
  {},
  { groundModel = "friction", airModel = "strafe", inheritVelocity = "full", airJumps = 1 },
  { airModel = "momentum", walkSpeed = 7, flatBase = true, cornerCorrection = 0.15, slopeSpeed = "surface" },
  { radius = 0.4, height = 2, crouchMode = "toggle", inheritVelocity = "none", jumpCutMultiplier = 0.5 },
}

-- How often a second each action is pressed, and released.
local ACTIONS = {
  { "jump", 1, 4 },
  { "run", 0.5, 0.5 },
  { "crouch", 0.2, 1 },
  { "dash", 0.4, 5 },
  { "traverse", 2, 4 },
  { "fly", 0.05, 5 },
  { "ascend", 0.3, 1 },
}

-- Seconds. The modes that end by themselves must do so, and in no mode may a character stay within a metre for long.
local LONGEST_IN_MODE = { dashing = 1, mantling = 2, airborne = 20, sliding = 60 }
local LONGEST_IN_PLACE = 90

--- The same numbers in every Lua, from 0 to 1.
local function generator(seed)
  local state = seed % 2147483646 + 1
  return function()
    state = state * 48271 % 2147483647
    return state / 2147483647
  end
end

local function play(character, random, dt)
  local input = character.input
  if random() < dt then
    local idle = random() < 0.2
    input:setMove(idle and 0 or random() * 2 - 1, idle and 0 or 1)
    input:setLook(random() * 360, random() * 140 - 80)
  end
  for _, action in ipairs(ACTIONS) do
    -- Flights are kept short, as they pass over most of the yard.
    local chance = random() / dt / (action[1] == "fly" and character.mode == "flying" and 6 or 1)
    if chance < action[2] then
      input:press(action[1])
    elseif chance < action[2] + action[3] then
      input:release(action[1])
    end
  end
  if random() < dt / 20 then
    character:addVelocity(vector(random() * 30 - 15, random() * 12 - 4, random() * 30 - 15))
  end
end

local function isFinite(v)
  return math.abs(v.x) + math.abs(v.y) + math.abs(v.z) < math.huge
end

local function isStuck(character, feet, watch, time)
  if not watch.feet or (feet - watch.feet):length() > 1 then
    watch.feet, watch.since = feet, time
  end
  local mode = character.mode
  if mode ~= watch.mode or ((mode == "swimming" or mode == "climbing") and character.depth ~= "none") then
    watch.mode, watch.modeSince = mode, time
  end
  local longest = (mode == "swimming" or mode == "climbing") and 1 or LONGEST_IN_MODE[mode] or math.huge
  return time - watch.since > LONGEST_IN_PLACE or time - watch.modeSince > longest
end

--- What is wrong with a character, if anything.
local function judge(character, watch, time, report)
  local feet = Space.copy(character.state.position)
  if not (isFinite(feet) and isFinite(character.state.velocity) and math.abs(character.yaw) < math.huge) then
    return "is not finite"
  end
  -- Its list of what is near outlasts a crouch, so it is made for the standing capsule.
  watch.judge:near(feet, character.settings)
  local depth = watch.judge:depth(feet, character.state)
  report.deepest = math.max(report.deepest, depth)
  if depth > character.tuning.skinWidth then
    return ("is %.4f m deep in static geometry"):format(depth)
  elseif math.max(math.abs(feet.x), math.abs(feet.z)) > Yard.HALF or feet.y < -0.1 or feet.y > Yard.HEIGHT then
    return "has left the yard"
  end
  return isStuck(character, feet, watch, time) and "is stuck" or nil
end

local function spawnAll(sim)
  for i, tuning in ipairs(TUNINGS) do
    local character = sim:spawn({ id = "player" .. i, position = vector(i - 2, 0, 2), tuning = tuning })
    for _, ability in ipairs(ABILITIES) do
      character:setTuning({ [ability] = {} })
    end
  end
  return sim:getCharacters()
end

local function count(counts, key)
  counts[key] = (counts[key] or 0) + 1
end

--- Runs `ticks` of a `seed` at a `rate` in a `form` of the yard, or up to the first fault. The report has that `fault`,
--- the `deepest` overlap, and counts of the characters' ticks in each of the `modes` and of their `events`.
function Soak.run(options)
  local yard, random = Yard.new(options.form, options.rate), generator(options.seed)
  local sim = Simulation.new({ world = yard.world, tickRate = options.rate })
  local characters, watches = spawnAll(sim), {}
  local report = { deepest = 0, modes = {}, events = {} }
  for i = 1, #characters do
    watches[i] = { judge = Judge.new() }
    watches[i].judge.solids = yard.judge.solids
  end
  for _, name in ipairs({ "crushed", "entered", "jumped", "supportChanged" }) do
    sim:on(name, function()
      count(report.events, name)
    end)
  end
  while sim.ticks < options.ticks and not report.fault do
    yard:drive((sim.ticks + 1) * sim.dt)
    if sim.ticks % options.rate == 0 then
      yard:restock()
    end
    for _, character in ipairs(characters) do
      play(character, random, sim.dt)
    end
    sim:tick()
    for i, character in ipairs(characters) do
      count(report.modes, character.mode)
      local fault, at = judge(character, watches[i], sim.ticks * sim.dt, report), character.position
      if fault then
        local form = "tick %d: %s %s, %s at (%.3f, %.3f, %.3f)"
        report.fault = form:format(sim.ticks, character.id, fault, character.mode, at.x, at.y, at.z)
      end
    end
  end
  yard.world:close()
  return report
end

return Soak
