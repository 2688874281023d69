local Checkpoint = require("characterController.internal.reload.checkpoint")
local Garbage = require("spec.fixtures.garbage")
local SCENES = require("spec.fixtures.mode_scenes")
local Save = require("characterController.internal.snapshot.save")
local Scratch = require("spec.fixtures.scratch")
local newSimulation = require("spec.fixtures.reloading")

-- It counts in tens, and has the calls of line 3, 4 and 5. Each runs the character's `slip`, if that names it.
local TENS = [[
local function try(c, name) if c.slip and c.slip.name == name and c.slip.isDue(c) then c.slip.act(c) end end
return { name = "counting", events = { "counted" },
  update = function(c) c:modeData("counting").count = c:modeData("counting").count + 10 try(c, "update") end,
  transitions = { { to = "auto", when = function(c) try(c, "when") end },
    { when = function(c) return c.slip and c.slip.name == "run" end, run = function(c) try(c, "run") end } } }]]
local LINES = { update = 3, when = 4, run = 5 }

local ONES = {
  name = "counting",
  events = { "counted" },
  update = function(character)
    character:modeData("counting").count = character:modeData("counting").count + 1
  end,
}

--- A hook in the middle of the turn makes every call have a checkpoint of its own.
local function goCallByCall(sim)
  sim:after("movement", function() end)
end

local function onCall(wanted)
  local calls = 0
  return function()
    calls = calls + 1
    return calls == wanted
  end
end

local function fromCount(count)
  return function(character)
    return character:modeData("counting").count >= count
  end
end

local function scribble(character)
  character:modeData("counting").count, character.state.position.x, character.state.own = -1, 5, { 1 }
  character:emit("counted")
end

describe("a watched mode that has run well for a while", function()
  local file
  before_each(function()
    file = Scratch.new(TENS)
  end)
  after_each(function()
    file:remove()
  end)

  local function start(prepare)
    local sim, reports = newSimulation()
    sim:addMode(ONES)
    sim:watchMode(file.path)
    local hero = sim:spawn()
    hero:setMode("counting")
    hero:modeData("counting").count = 0
    if prepare then
      prepare(sim, hero)
    end
    for _ = 1, 3 do
      sim:tick()
    end
    return sim, hero, reports
  end

  local function play(slip, prepare)
    local sim, hero, reports = start(prepare)
    local heard = 0
    hero:on("counted", function()
      heard = heard + 1
    end)
    hero.slip = slip
    for _ = 1, 4 do
      sim:tick()
    end
    assert.same({ 1, 0, 0 }, { #reports, heard, hero.position.x })
    assert.is_nil(hero.state.own)
    return { hash = sim:hash(), count = hero:modeData("counting").count }, reports[1]:sub(#file.path + 1), hero
  end

  local FAULTS = {
    ["raises"] = function(character)
      scribble(character)
      error("no", 0)
    end,
    ["yields"] = function(character)
      scribble(character)
      coroutine.yield()
    end,
    ["leaves a nan"] = function(character)
      scribble(character)
      character.state.motion.y = 0 / 0
    end,
    ["takes a field away"] = function(character)
      scribble(character)
      character.state.velocity = nil
    end,
    ["adds a bad field"] = function(character)
      scribble(character)
      character.state.coastUntil = "soon"
    end,
  }

  for name, line in pairs(LINES) do
    for fault, act in pairs(FAULTS) do
      it(("is undone as it is call by call, when its `%s` %s"):format(name, fault), function()
        local slip = { name = name, isDue = fromCount(50), act = act }
        local outcome, message = play(slip)
        local expected, expectedMessage = play(slip, goCallByCall)
        assert.same({ expected, expectedMessage }, { outcome, message })
        assert.equal(name == "update" and 43 or 52, outcome.count)
        assert.matches(fault:find("^[ry]") and "^:1: " or ("^:%d: state%%."):format(line), message)
      end)
    end

    it(("is undone as it is call by call, when its `%s` raises only once"):format(name), function()
      local outcome, message = play({ name = name, isDue = onCall(2), act = FAULTS.raises })
      local expected, expectedMessage = play({ name = name, isDue = onCall(2), act = FAULTS.raises }, goCallByCall)
      assert.same({ expected, expectedMessage }, { outcome, message })
    end)

    it(("is reported when its `%s` does damage only once"):format(name), function()
      local _, message = play({ name = name, isDue = onCall(2), act = FAULTS["leaves a nan"] })
      local blamed = name == "when" and LINES.update or line
      assert.matches(("^:%d: state.motion.y: expected a finite number, got nan"):format(blamed), message)
    end)
  end

  it("is stopped once in an endless loop, and not run into it again", function()
    local entered = 0
    local function loop()
      entered = entered + 1
      while true do
        entered = entered + 0
      end
    end
    if jit then
      jit.off(loop)
    end
    local outcome, message = play({ name = "update", isDue = fromCount(50), act = loop })
    assert.same({ 43, 1 }, { outcome.count, entered })
    assert.matches("^:1: it runs too long", message)
  end)

  it("is reported for its first fault, though its update cannot be run twice", function()
    local sim, hero, reports = start()
    local slip = { name = "update" }
    function slip.isDue()
      sim.world:add({ id = "rope", shape = "sphere", radius = 1, position = { x = 9, y = 9, z = 9 } })
      hero.slip = {
        name = "when",
        isDue = fromCount(0),
        act = function()
          hero.slip = slip
          error("no", 0)
        end,
      }
    end
    hero.slip = slip
    sim:tick()
    assert.same({ file.path .. ":1: no (rolled back to the last good version)" }, reports)
  end)

  it("has no mode entered twice, when it fails just after a change of mode", function()
    local sim, reports = newSimulation()
    local entered = 0
    local function enter()
      entered = entered + 1
    end
    local function isLate()
      return sim.ticks > 3
    end
    sim:addMode({
      name = "other",
      enter = enter,
      update = enter,
      transitions = { { from = "grounded", when = isLate } },
    })
    sim:watchMode(
      file:save(
        [[return { name = "picky", update = print, transitions = {
      { from = { "grounded", "other" }, priority = 1e9, when = function(c) assert(c.mode == "grounded") end } } }]]
      ).path
    )
    local hero = sim:spawn()
    for _ = 1, 4 do
      sim:tick()
    end
    assert.same({ "other", 2, 1 }, { hero.mode, entered, #reports }) -- Its `enter`, and its `update`.
  end)

  it("runs no hook twice", function()
    local calls = 0
    local function count()
      calls = calls + 1
    end
    play({ name = "when", isDue = fromCount(50), act = FAULTS.raises }, function(sim)
      sim:before("grounding", count)
      sim:after("postMovement", count)
    end)
    assert.equal(14, calls)
  end)

  it("keeps what the game wrote and queued just before the tick that fails", function()
    local sim, hero = start()
    local heard = {}
    hero:on("counted", function(event)
      heard[#heard + 1] = event.by
    end)
    hero.slip = { name = "update", isDue = fromCount(0), act = FAULTS["leaves a nan"] }
    hero:modeData("counting").count = 1000
    hero:emit("counted", { by = "game" })
    sim:tick()
    assert.same({ 1001, { "game" } }, { hero:modeData("counting").count, heard })
  end)

  it("is undone whole beside more data than a checkpoint usually holds", function()
    local function spoil(character)
      character:modeData("counting").trail[4000].x = "spoilt"
      error("no")
    end
    local _, _, hero = play({ name = "update", isDue = fromCount(50), act = spoil }, function(_, hero)
      local trail = {}
      for i = 1, 4000 do
        trail[i] = { x = i }
      end
      hero:modeData("counting").trail = trail
    end)
    assert.equal(4000, hero:modeData("counting").trail[4000].x)
  end)

  it("is reported when it despawns its character and then fails", function()
    local sim, hero, reports = start()
    local function leave()
      sim:despawn(hero.id)
      error("no", 0)
    end
    hero.slip = { name = "update", isDue = fromCount(0), act = leave }
    sim:tick()
    assert.same({ file.path .. ":1: no (rolled back to the last good version)" }, reports)
  end)

  it("is not blamed for the error of a mode that is not watched", function()
    local fails = false
    local sim, hero, reports = start(function(sim)
      local function when()
        return fails and error("not watched")
      end
      sim:addMode({ name = "other", update = print, transitions = { { from = "counting", when = when } } })
    end)
    fails = true
    assert.matches("not watched.*traceback", select(2, pcall(sim.tick, sim)))
    fails = false
    sim:tick()
    assert.same({ 40, {} }, { hero:modeData("counting").count, reports })
  end)

  it("may predict", function()
    local sim, hero, reports = start()
    local ticks
    local function predict()
      ticks = #hero:predict(3 * sim.dt).path - 1
    end
    hero.slip = { name = "update", isDue = onCall(1), act = predict }
    sim:tick()
    assert.same({ 3, 40, {} }, { ticks, hero:modeData("counting").count, reports })
  end)

  local function listenForWarnings(sim)
    local warnings = {}
    sim:on("warning", function(event)
      warnings[#warnings + 1] = event.message
    end)
    return warnings
  end

  local cycle, deep = {}, {}
  cycle.left, cycle.right = cycle, cycle
  for _ = 1, 70 do
    deep = { deep }
  end
  for what, case in pairs({
    ["a function, however deep it is put"] = { { b = { { c = print } } }, "a.b[1].c" },
    ["a key that is a table"] = { { [{}] = 1 }, "a" },
    ["a cycle"] = { cycle, "a" },
    ["a metatable"] = { { b = setmetatable({}, {}) }, "a.b" },
    ["too many levels"] = { deep, "a[1]" },
  }) do
    it("warns that it cannot save " .. what, function()
      local sim, hero = start()
      local warnings = listenForWarnings(sim)
      hero:modeData("counting").a = case[1]
      sim:tick()
      assert.matches("modeData.counting." .. case[2], warnings[1], 1, true)
    end)
  end

  for what, after in pairs({
    ["drops it again"] = function(character)
      character.state.position.own = nil
    end,
    ["is left"] = function(character)
      character:setMode("grounded")
    end,
  }) do
    it("warns by the next turn of what it has stored itself, though it " .. what, function()
      local sim, hero = start()
      local warnings = listenForWarnings(sim)
      local function store()
        hero.state.position.own = print
        hero.slip = { name = "update", isDue = fromCount(0), act = after }
        return what == "is left" and after(hero)
      end
      hero.slip = { name = "update", isDue = fromCount(0), act = store }
      sim:tick()
      sim:tick()
      assert.equal(1, #warnings)
      assert.matches("state.position.own", warnings[1], 1, true)
    end)
  end

  for name in pairs(LINES) do
    it(("warns by the next turn of what its `%s` stores, call by call"):format(name), function()
      local sim, hero = start(goCallByCall)
      local warnings = listenForWarnings(sim)
      local function store()
        hero.state.own = print
      end
      hero.slip = { name = name, isDue = onCall(name == "update" and 1 or 2), act = store } -- Its last of the turn.
      sim:tick()
      sim:tick()
      assert.equal(1, #warnings)
    end)
  end

  it("does not encode plain data to find out whether it can be saved, whatever events are queued", function()
    local sim, hero = start()
    local looks = spy.on(Save, "warningFor")
    hero:modeData("counting").own = { { 1, "a", [true] = false } }
    hero:emit("counted")
    sim:tick()
    looks:revert()
    assert.equal(0, #looks.calls)
  end)

  it("has its state checked once a turn, whatever the number of its calls", function()
    local sim = start()
    local checks = spy.on(Checkpoint, "findDamage")
    sim:tick()
    checks:revert()
    assert.equal(1, #checks.calls)
  end)
end)

describe("a built-in mode's watched copy that fails after its move", function()
  local FAILING = [[
local mode = {}
for key, value in pairs(require("characterController.modes.%s")) do mode[key] = value end
local movedAt, update = nil, mode.update
function mode.update(c, dt) update(c, dt) movedAt = c.state.time end
local function when(c) assert(movedAt ~= c.state.time or c.state.time - c.state.modeSince < 0.05, "no") end
mode.transitions = { { to = "auto", priority = 1e9, when = when }, (table.unpack or unpack)(mode.transitions or {}) }
return mode]]

  for name, scene in pairs(SCENES) do
    if require("characterController.modes." .. name).update then
      it("changes nothing in a scene of " .. name, function()
        local function play(path)
          local run = scene.course:run({ tuning = scene.tuning, position = scene.position })
          local failures = 0
          run.sim:on("reloadFailed", function()
            failures = failures + 1
          end)
          local _ = path and run.sim:watchMode(path)
          run:play(scene.cues)
          return run.sim:hash(), failures
        end
        local file = Scratch.new(FAILING:format(name))
        local hash, failures = play(file.path)
        file:remove()
        assert.same({ (play()), 1 }, { hash, failures })
      end)
    end
  end
end)

describe("a steady frame", function()
  it("makes no more garbage under a watched mode, jump logic and tuning", function()
    local sim = newSimulation()
    local hero = sim:spawn()
    local function garbage()
      return Garbage.perCall(function()
        sim:advance(sim.dt)
      end, 60, 100)
    end
    hero.input:setMove(0, 1)
    local plain = garbage()
    local tuning = Scratch.new("return { walkSpeed = 1 } -- Longer than any string that Lua would intern.")
    sim:watchMode("lua/characterController/modes/grounded.lua")
    sim:watchJump("lua/characterController/movement/jump.lua")
    hero:watchTuning(tuning.path)
    local watched = garbage()
    tuning:remove()
    assert.equal(plain, watched)
  end)
end)
