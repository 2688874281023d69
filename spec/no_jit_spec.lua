local Shell = require("spec.fixtures.shell")

local case = jit and it or pending

--- Runs a script in a Lua of its own, in which nothing is loaded or compiled yet, and returns what it printed.
local function run(script)
  local folder, remove = Shell.folder({ ["main.lua"] = script })
  local result = Shell.lua(folder .. "/main.lua")
  remove()
  assert.are.equal(0, result.status, result.errors)
  return result.output
end

-- Leaves in `compiled` the files in which a trace has been compiled, and counts the flushes.
local WATCH_TRACES = [[
  local compiled, flushes, file = {}, 0
  jit.attach(function(event, _, start)
    if event == "start" then
      file = require("jit.util").funcinfo(start).source:match("%w+%.lua$")
    elseif event == "stop" and file then
      compiled[file] = true
    elseif event == "flush" then
      flushes = flushes + 1
    end
  end, "trace")
]]

local PLAY = [[
  local Games = require("bench.games")
  for _, game in ipairs(Games.list) do
    local play = game.name == "features" and Games.open(game, 130)
    for tick = 0, play and 129 or -1 do
      play(tick)
    end
  end
]]

describe("noJit #native", function()
  it("does nothing that a script can see", function()
    local function double(x)
      require("characterController.noJit")()
      return 2 * x
    end
    assert.are.equal(4, double(2))
  end)

  case("keeps a tick out of the cache of traces, which it would otherwise fill", function()
    local script = WATCH_TRACES .. PLAY .. "print(compiled['mover.lua'], compiled['tick.lua'], flushes > 0)"
    assert.are.equal("nil\tnil\tfalse\n", run(script))
    assert.matches("^true\t.*\ttrue\n", run("package.loaded['characterController.noJit'] = os.clock\n" .. script))
  end)

  case("leaves a game's loop compiled, also if it reads a character and uses Math", function()
    local script = WATCH_TRACES
      .. [[
      local cc = require("characterController")
      local hero, sum = cc.Simulation.new({ world = cc.World.new() }):spawn(), 0
      for i = 1, 1000 do
        sum = sum + cc.Math.square(hero.position.x - i) + hero.yaw + (hero.grounded and 1 or 0)
      end
      print(compiled["main.lua"])
    ]]
    assert.are.equal("true\n", run(script))
  end)

  case("changes no setting of the compiler, on Arm either", function()
    local script = [[
      local real, calls = jit, {}
      local function spy(name)
        return function(subject)
          calls[#calls + 1] = type(subject) ~= "function" and name or nil
        end
      end
      package.loaded.jit = { arch = "arm64", os = real.os, on = spy("on"), off = spy("off"), flush = spy("flush") }
      package.loaded.jit.opt = { start = spy("opt.start") }
      local cc = require("characterController")
      local sim = cc.Simulation.new({ world = cc.World.new() })
      sim:spawn()
      sim:tick()
      print(#calls, calls[1])
    ]]
    assert.are.equal("0\tnil\n", run(script))
  end)
end)
