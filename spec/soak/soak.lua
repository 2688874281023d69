-- Characters with every ability and move play at random in the yard, and each is judged after every tick.
local Judge = require("spec.fixtures.resolver.judge")
local Simulation = require("characterController.simulation")
local Space = require("spec.fixtures.space")
local Yard = require("spec.soak.yard")

local vector = Space.vector

local Soak = {}

local ABILITIES = { "dash", "mantle", "wallKick", "fly", "swim", "climb" }

-- The modes of examples/moves, by the key that switches each on. Every other character has them.
local EXAMPLES = {
  { "wallRun", "wallRunning" },
  { "hang", "hanging" },
  { "crouchSlide", "crouchSliding" },
  { "swing", "swinging" },
  { "grind", "grinding" },
  { "pound", "pounding" },
  { "roll", "rolling" },
  { "lunge", "lunging" },
}

local TUNINGS = {
  {},
  { groundModel = "friction", airModel = "strafe", inheritVelocity = "full", airJumps = 1 },
  { airModel = "momentum", walkSpeed = 7, flatBase = true, cornerCorrection = 0.15, slopeSpeed = "surface" },
  { radius = 0.4, height = 2, crouchMode = "toggle", inheritVelocity = "none", jumpCutMultiplier = 0.5 },
  { facing = "move", walkSpeed = 6, edgeGuard = "crouching", airCrouch = "feet", slopeJump = 1, rampLaunch = 1 },
  { facing = "manual", walkSpeed = 6, edgeGuard = "always", groundModel = "friction", rampLaunch = 0.5 },
  { facing = "move", plane = { normal = vector(0, 0, 1), point = vector(0, 0, 2) }, airModel = "momentum" },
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
  { "grab", 0.3, 1 },
  { "pound", 0.1, 5 },
  { "roll", 0.2, 5 },
  { "lunge", 0.2, 5 },
}

-- Seconds. The modes that end by themselves must do so, and in no mode may a character stay within a metre for long.
local LONGEST_IN_MODE =
  { dashing = 1, mantling = 2, airborne = 20, sliding = 60, rolling = 20, lunging = 3, pounding = 5 }
local LONGEST_IN_PLACE = 90

local ROLLBACK_EVERY = 17 -- Ticks.

--- The same numbers in every Lua, from 0 to 1.
local function generator(seed)
  local state = seed % 2147483646 + 1
  return function()
    state = state * 48271 % 2147483647
    return state / 2147483647
  end
end

local function pick(random, list)
  return list[math.ceil(random() * #list)]
end

local function within(random, reach, height)
  return vector((random() * 2 - 1) * reach, (random() * 2 - 1) * height, (random() * 2 - 1) * reach)
end

local function layer(character, random)
  local sources = {
    { "displacement", within(random, 6, 2) },
    { "velocity", within(random, 40, 10) },
    { "to", within(random, 12, 6) },
    { "path", { within(random, 3, 3), within(random, 3, 3), within(random, 3, 3) } },
  }
  local source, mix = pick(random, sources), pick(random, { "add", "replace", "replaceHorizontal" })
  local space = source[1] ~= "to" and pick(random, { "world", "body" }) or nil
  return character:addMove({ [source[1]] = source[2], duration = random(), mix = mix, space = space, turn = 99 })
end

-- What a game's scripts do to a character, and how often a second.
local CALLS = {
  {
    1 / 20,
    function(character, random)
      character:addVelocity(within(random, 15, 8) + vector(0, 2, 0))
    end,
  },
  {
    1 / 20,
    function(character, random)
      character:launch(within(random, 15, 10), pick(random, { {}, { coast = 0.2 }, { keep = "horizontal" } }))
    end,
  },
  { 1 / 10, layer },
  {
    1 / 5,
    function(character, random)
      character:move(within(random, 1, 0.2), { space = "body", mix = pick(random, { "add", "replace" }) })
    end,
  },
  {
    1 / 2,
    function(character)
      character:dropThrough()
    end,
  },
  {
    1 / 5,
    function(character, random)
      character:setFacing(random() * 360)
    end,
  },
  {
    1 / 5,
    function(character, random)
      character.input:setWorldMove(random() * 2 - 1, random() * 2 - 1)
    end,
  },
  {
    1 / 60,
    function(character, random)
      character:teleport(vector(0, 4.2, 0) + within(random, 2, 0.5), random() * 360, { keepVelocity = true })
    end,
  },
  {
    1 / 3,
    function(character, random)
      if character.tuning.plane then
        local near = Space.copy(character.position) + within(random, 1, 0)
        character:setTuning({ plane = { normal = Space.along(random() * 360, 1), point = near } })
      end
    end,
  },
}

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
  for _, call in ipairs(CALLS) do
    if random() < dt * call[1] then
      call[2](character, random)
    end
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

--- Whether a tick would skip something that the state calls for.
local function hasStaleShortcut(character)
  local core, state = character._core, character.state
  local aid = state.ride or state.departure or state.deflection or state.knockback or state.updraught or state.moves
  local volume = state.modifiers or {}
  return core.unaided
      and (aid or core.surface or volume.gravityMultiplier or volume.climb or state.axes or core.settings.plane)
    or core.unmodified and (core.surface or state.modifiers or core.settings.plane)
    or core.noSensor and state.volumes
    or core.fitted and (state.crouching or state.wantsCrouch or state.passing or state.height ~= core.form.height)
    or core.restingEye and (state.past.stepLag or state.tilt or state.cramped)
    or core.unhindered and (state.wall or state.blocked or state.push or state.lifted)
end

--- What is wrong with a character, if anything.
local function judge(character, watch, time, report)
  local feet = Space.copy(character.state.position)
  if
    not (
      isFinite(feet)
      and isFinite(character.state.velocity)
      and math.abs(character.yaw + character.facing) < math.huge
    )
  then
    return "is not finite"
  elseif hasStaleShortcut(character) then
    return "would skip work that it needs"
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
  for _, example in ipairs(EXAMPLES) do
    sim:addMode(dofile(("examples/moves/%s.lua"):format(example[2])))
  end
  for i, tuning in ipairs(TUNINGS) do
    local character = sim:spawn({ id = "player" .. i, position = vector(i - 2, 0, 1.8), tuning = tuning })
    for _, ability in ipairs(ABILITIES) do
      character:setTuning({ [ability] = {} })
    end
    for _, example in ipairs(i % 2 == 1 and EXAMPLES or {}) do
      character:setTuning({ [example[1]] = {} })
    end
  end
  return sim:getCharacters()
end

local function count(counts, key)
  counts[key] = (counts[key] or 0) + 1
end

--- Each contact must begin and end in turn, and each layered move end once.
local function checkEvents(sim, report)
  local on = {}
  for name, begins in pairs({ touched = true, untouched = false, moveEnded = true }) do
    sim:on(name, function(event)
      local key = ("%s and %s"):format(event.character.id, event.id)
      if (on[key] or false) == begins then
        report.fault = ("tick %d: %s is out of turn for %s"):format(event.tick, name, key)
      end
      on[key] = begins
    end)
  end
end

--- Runs a tick, and then again from a snapshot. Returns whether both ended the same.
local function tickTwice(sim)
  local snapshot = sim:snapshot()
  sim:tick()
  local hash = sim:hash()
  sim:restore(snapshot)
  sim:resimulate(1)
  return sim:hash() == hash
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
  for _, name in ipairs({ "bounced", "crushed", "entered", "jumped", "moveEnded", "supportChanged", "touched" }) do
    sim:on(name, function()
      count(report.events, name)
    end)
  end
  checkEvents(sim, report)
  while sim.ticks < options.ticks and not report.fault do
    yard:drive((sim.ticks + 1) * sim.dt)
    if sim.ticks % options.rate == 0 then
      yard:restock()
    end
    for _, character in ipairs(characters) do
      play(character, random, sim.dt)
    end
    if sim.ticks % ROLLBACK_EVERY > 0 then
      sim:tick()
    elseif not tickTwice(sim) then
      report.fault = ("tick %d: it ends another way after a rollback"):format(sim.ticks)
    end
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
