local Scratch = require("spec.fixtures.scratch")
local newSimulation = require("spec.fixtures.reloading")

local ROLLED_BACK = ".* %(rolled back to the last good version%)$"

--- A mode that adds `step` to a count each tick. `fields` go on line 4, and override the others.
local function counter(step, fields)
  return ([[
local function add(c, n) c:modeData("counting").count = (c:modeData("counting").count or 0) + n end
return { name = "counting", events = { "counted" },
  update = function(c) add(c, %d) end,
  %s
}]]):format(step, fields or "")
end

describe("a watched mode", function()
  local sim, reports, file, hero, watch
  before_each(function()
    sim, reports = newSimulation()
    file = Scratch.new(counter(1))
    watch = sim:watchMode(file.path)
    hero = sim:spawn()
    hero:setMode("counting")
    sim:tick()
  end)
  after_each(function()
    file:remove()
  end)

  it("takes a new capsule and filter, and keeps them if the next ones are bad", function()
    local function save(fields)
      file:save(counter(1, fields))
      sim:advance(sim.dt)
    end
    save("capsule = { height = 0.7 }, filter = function() return { group = 4 } end")
    for _, bad in ipairs({
      "capsule = { height = -1 }",
      "capsule = function() return { height = -1 } end",
      "capsule = function(tuning) return tuning.roll.size end",
      "filter = function() while true do end end",
    }) do
      save(bad)
      assert.not_equal("reloaded", reports[#reports])
      assert.equal(0.7, hero.height)
      assert.equal(hero.id, sim.world:raycast({ x = 0, y = 3, z = 0 }, { x = 0, y = -1, z = 0 }, 9, { mask = 4 }).id)
    end
    save("")
    assert.equal(1.8, hero.height)
  end)

  local function tick()
    sim:advance(sim.dt)
    return hero:modeData("counting").count
  end

  it("reloads with the character's mode and data kept", function()
    file:save(counter(10))
    assert.are.same({ 11, "counting", { "reloaded" } }, { tick(), hero.mode, reports })
  end)

  it("may build long strings that are collected after it has run", function()
    file:save(counter(10, "enabled = function() return #('x'):rep(5000) > 0 end, events = { ('y'):rep(5000):sub(-3) }"))
    assert.are.equal(11, tick())
    collectgarbage()
    assert.are.same({ 21, { "reloaded" } }, { tick(), reports })
  end)

  for title, case in pairs({
    ["a syntax error"] = { "= =", "unexpected symbol" },
    ["an endless loop"] = { "x = (function() while true do end end)()", "it runs too long" },
    ["a memory bomb"] = { "x = ('x'):rep(2 ^ 30)", "it uses too much memory" },
    ["a misspelt field"] = { "entre = print", '.*"entre"; did you mean "enter"%?' },
    ["a field of the wrong type"] = { "exit = 4", ".*exit: expected a function, got 4" },
    ["a bad declaration"] = { "tuning = { height = { type = 'number' } }", ".*already declared by the core" },
    ["another name"] = { "name = 'other'", 'name: expected "counting"' },
    ["an `enabled` that raises"] = { "enabled = function() error('no') end", "no$" },
  }) do
    it("refuses " .. title, function()
      file:save(counter(10, case[1]))
      assert.are.same({ 2, 1 }, { tick(), #reports })
      assert.matches("^:4: " .. case[2], reports[1]:sub(#file.path + 1))
    end)
  end

  for title, case in pairs({
    ["raises"] = { "error('no')", "no" },
    ["raises a hostile value"] = { "error(setmetatable({}, { __tostring = error }))", "raised an error" },
    ["loops around pcall"] = { "while true do pcall(function() while true do end end) end", "it runs too long" },
    ["eats memory"] = { "local s = 'x' while true do s = s .. s end", "it uses too much memory" },
    ["yields"] = { "coroutine.yield()", "a mode cannot yield" },
    ["leaves nan behind"] = { "c.state.motion.y = 0 / 0", "state.motion.y: expected a finite number, got nan" },
    ["leaves a nan yaw behind"] = { "c.state.yaw = 0 / 0", "state.yaw: expected a finite number, got nan" },
  }) do
    it("undoes an update that " .. title .. ", and runs the last good one in that tick", function()
      local heard = spy.new(function() end)
      hero:on("counted", function()
        heard()
      end)
      local body = "add(c, 100) c.state.position.x = 5 c:emit('counted') c:setMode('airborne') " .. case[1]
      file:save(counter(10, "update = function(c) " .. body .. " end"))
      assert.are.same({ 2, 3, 0, "counting", 2 }, { tick(), tick(), hero.position.x, hero.mode, #reports })
      assert.matches(":4: " .. case[2] .. ROLLED_BACK, reports[2])
      assert.spy(heard).was_not_called()
    end)
  end

  for name, fields in pairs({
    enter = "enter = function(c) add(c, 100) error('no') end",
    exit = "exit = function(c) add(c, 100) error('no') end",
    when = "transitions = { { to = 'airborne', when = function(c) add(c, 100) error('no') end } }",
    enabled = "enabled = function(tuning) assert(tuning.airJumps == 0, 'no') return true end",
  }) do
    it("rolls back when `" .. name .. "` raises", function()
      file:save(counter(10, fields))
      assert.is_true(watch:poll())
      hero:setTuning({ airJumps = 1 })
      hero:setMode("airborne")
      hero:setMode("counting")
      assert.are.same({ 2, 3, "counting", 1 }, { tick(), tick(), hero.mode, #reports })
      assert.matches(":4: no" .. ROLLED_BACK, reports[1])
    end)
  end

  it("goes back past a version whose fault had not shown, and takes the next save", function()
    for step = 10, 11 do
      file:save(counter(step, "update = function() error('no') end"))
      assert.is_true(watch:poll())
    end
    assert.are.equal(2, tick())
    file:save(counter(20))
    assert.are.equal(22, tick())
  end)

  it("rolls back although a character uses the failed version's key", function()
    file:save(counter(10, "tuning = { pace = { type = 'number' } }, update = function() error('no') end"))
    assert.is_true(watch:poll())
    hero:setTuning({ pace = 2 })
    assert.are.same({ 2, 3, 2 }, { tick(), tick(), hero.tuning.pace })
  end)

  it("rolls back to a version whose key the failed one has renamed, which then has its default", function()
    local text = "tuning = { pace = { type = 'table', fields = { %s = { type = 'number', default = 10 } } } }, "
      .. "update = function(c) add(c, c.settings.pace.old) end"
    file:save(counter(0, text:format("old")))
    assert.is_true(watch:poll())
    local tuning = Scratch.new("return { pace = { old = 100 } }")
    hero:watchTuning(tuning.path)
    assert.are.equal(101, tick())
    file:save(counter(0, text:format("new")))
    tuning:save("return { pace = { new = 1000 } }")
    assert.are.same({ 111, 121, 1000, 3 }, { tick(), tick(), hero.tuning.pace.new, #reports })
    tuning:remove()
  end)

  describe("with a character in the middle of it", function()
    local BURNS = "enter = function(c) %s end, update = function(c) local d = c:modeData('counting') "
      .. "d.tank.fuel = d.tank.fuel - 1 add(c, 10) end"
    local FILLS = "c:modeData('counting').tank = { fuel = 5 }"

    it("keeps an edit that needs what its `enter` sets up, and takes nothing else from `enter`", function()
      local heard = 0
      hero:on("counted", function()
        heard = heard + 1
      end)
      local more = " c:modeData('counting').count = 0 c.state.position.x = 5 c:emit('counted')"
      file:save(counter(0, BURNS:format(FILLS .. more)))
      assert.are.same({ 11, 21, { "reloaded" } }, { tick(), tick(), reports })
      assert.are.same({ 3, 0, 0 }, { hero:modeData("counting").tank.fuel, hero.position.x, heard })
    end)

    it("keeps one whose `enter` replaces the data, or gives a field another type", function()
      hero:modeData("counting").tank = 7
      file:save(counter(0, BURNS:format("c:setModeData('counting', { tank = { fuel = 5 } })")))
      tick()
      assert.are.same({ { count = 11, tank = { fuel = 4 } }, { "reloaded" } }, { hero:modeData("counting"), reports })
    end)

    it("keeps one whose transition reads the new data", function()
      local leaves = "{ to = 'auto', when = function(c) return c:modeData('counting').tank.fuel <= 3 end }"
      file:save(counter(0, BURNS:format(FILLS) .. ", transitions = { " .. leaves .. " }"))
      assert.are.same({ 11, 21, "grounded", { "reloaded" } }, { tick(), tick(), hero.mode, reports })
    end)

    it("keeps one beside data that cannot be saved", function()
      sim:on("warning", function() end)
      hero:modeData("counting").callback = print
      file:save(counter(0, BURNS:format(FILLS .. " c:modeData('counting').owner = c")))
      assert.are.same({ 11, { "reloaded" } }, { tick(), reports })
      assert.are.equal(hero, hero:modeData("counting").owner)
    end)

    it("keeps one through a restore to before the save", function()
      local snapshot = sim:snapshot()
      file:save(counter(0, BURNS:format(FILLS)))
      tick()
      sim:restore(snapshot)
      assert.are.same({ 11, { "reloaded" } }, { tick(), reports })
    end)

    it("goes back to a version whose data the failed one has not set up", function()
      file:save(counter(0, BURNS:format(FILLS)))
      tick()
      file:save(counter(0, "enter = function(c) c:setModeData('counting', nil) end, update = error"))
      assert.is_true(watch:poll())
      hero:setMode("grounded")
      hero:setMode("counting")
      assert.are.same({ 10, 20, 2 }, { tick(), tick(), #reports })
    end)

    it("rolls back an edit that loses its own data", function()
      file:save(counter(0, BURNS:format(FILLS):gsub("add%(c, 10%)", "%0 d.tank = nil")))
      assert.are.same({ 11, 12 }, { tick(), tick() })
      assert.matches(":4: attempt to index" .. ROLLED_BACK, reports[2])
    end)
  end)

  local function watchAgain()
    sim:watchMode(file.path)
    sim:tick()
  end

  for how, reload in pairs({ saved = tick, ["watched again"] = watchAgain }) do
    it("takes no more memory after it has been " .. how .. " another 400 times", function()
      local function kilobytesAfter(times)
        for _ = 1, times do
          file:save(counter(1, "-- " .. sim.ticks))
          reload()
          reports[1] = nil
        end
        if jit then
          jit.flush()
        end
        for _ = 1, 4 do -- Each lets go of what the weak tables of the last one held.
          collectgarbage()
        end
        return collectgarbage("count")
      end
      local before = kilobytesAfter(50)
      assert.is_true(kilobytesAfter(400) - before < 100) -- One version takes about 4.
      assert.are.equal(451, hero:modeData("counting").count)
    end)
  end

  it("keeps the last version that ran, however many follow that never do", function()
    for step = 1, 20 do
      file:save(counter(step, "update = function() error('no') end"))
      assert.is_true(watch:poll())
    end
    assert.are.equal(2, tick())
  end)

  it("falls back on the built-in mode that it replaced", function()
    file:save("return { name = 'grounded', update = function() error('no') end }")
    watch:close()
    local builtIn = sim:getMode("grounded")
    sim:watchMode(file.path)
    hero:setMode("grounded")
    hero.input:setMove(1, 0)
    tick()
    assert.are.equal(builtIn, sim:getMode("grounded"))
    assert.near(4 * sim.dt, hero.position.x, 1e-6)
  end)

  it("guards the functions that a mode inherits", function()
    file:save("return setmetatable({}, { __index = { name = 'counting', update = function() error('no') end } })")
    assert.are.equal(2, tick())
    assert.matches(":1: no" .. ROLLED_BACK, reports[2])
  end)

  it("halts when no version is good, until the next save", function()
    file:save("return { name = 'lone', update = function() error('no') end }")
    sim:watchMode(file.path)
    hero:setMode("lone")
    tick()
    tick()
    assert.are.same({ file.path .. ":1: no (halted until the next save)" }, reports)
    file:save("return { name = 'lone', update = function(c) c:setMode('counting') end }")
    tick()
    assert.are.equal("counting", hero.mode)
  end)

  it("raises when the file is unusable at first", function()
    file:save("")
    assert.has_error(function()
      sim:watchMode(file.path)
    end, file.path .. ":1: expected the script to return a mode, got nil")
  end)
end)
