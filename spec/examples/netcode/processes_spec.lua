-- The processes take turns, so nothing here depends on the machine's speed. Each ends when its leader does.
local Expect = require("spec.fixtures.expect")
local Shell = require("spec.fixtures.shell")

local MAIN = "examples/netcode/main.lua"

--- The figures of a match's report, by their labels.
local function play(arguments)
  local run = Shell.lua(MAIN, arguments)
  assert.same({ 0, "" }, { run.status, run.errors })
  local report = { text = run.output }
  for label, value in run.output:gmatch("\n  (%a[%a ]-)  +([%d.]+)") do
    report[label] = tonumber(value)
  end
  return report
end

describe("the netcode example's processes #native", function()
  it("play a brawl over UDP, which the bots join and leave", function()
    local report = play("--count 6 --seconds 4")
    assert.same({ 6, 6, 6 }, { report["bots that played"], report["players who joined"], report["players who left"] })
    Expect.atLeast("hits", report["shots that hit"], 1)
    Expect.atLeast("corrections", report["corrections for a knock"], 1)
  end)

  -- It needs both builds, so it runs with the one that comes second.
  if jit then
    it("keep 64 LuaJIT clients exact against a Lua 5.4 server, at 100 ms each way and 10% loss", function()
      local seconds = os.getenv("NETCODE_SECONDS") or 8
      local server = Shell.quote("CC_PRESET=release ./dev lua 2>/dev/null")
      local report = play(("--count 64 --seeing 2 --style apart --seconds %d --server-lua %s"):format(seconds, server))
      assert.matches("The bots, in LuaJIT.*The server, in Lua 5.4", report.text)
      assert.equal(64, report["bots that played"])
      Expect.atLeast("updates", report["updates"], 64 * 16 * (seconds - 1))
      Expect.near("share lost", report["updates lost"] / (report["updates"] + report["updates lost"]), 0.1, 0.02)
      Expect.atLeast("jumps and crouches", math.min(report["jumps"], report["crouches"]), 64)
      Expect.atLeast("ticks on the ferry", report["ticks carried by the ferry"], 60)
      Expect.atLeast("knocks", report["updates that told of a knock"], 1)
      assert.equal(report["updates that told of a knock"], report["corrections for a knock"])
      assert.equal(0, report["other corrections"])
      Expect.atMost("KB a second", report["KB a second sent to a client"], 40)
      Expect.atMost("largest packet", report["bytes in the largest packet"], 1200)
    end)
  end

  it("say so when no bot gets through", function()
    local run = Shell.lua(MAIN, "--count 1 --seconds 6 --loss 100")
    assert.matches("Bot 1 stopped: the server does not answer.", run.output, 1, true)
    assert.same({ 1, "no bot could join" }, { run.status, run.errors:match("[^\n]*") })
  end)

  it("say which of them did not start", function()
    for option, message in pairs({ ["--server-lua"] = "the server", ["--bots-lua"] = "the bots" }) do
      local run = Shell.lua(MAIN, option .. " false")
      assert.same({ 1, message .. " did not start\n" }, { run.status, run.errors })
    end
  end)

  it("name a port that is taken", function()
    local socket = require("examples.netcode.udp").listen(0)
    finally(socket.close)
    local run = Shell.lua(MAIN, "serve --seconds 1 --port " .. socket.port)
    assert.equal(1, run.status)
    assert.matches("cannot listen on 127.0.0.1:" .. socket.port, run.errors, 1, true)
  end)

  it("refuse a bad argument", function()
    local run = Shell.lua(MAIN, "--latency slow")
    assert.equal(1, run.status)
    assert.matches("--latency: expected a whole number from 0 to 800, got 'slow'", run.errors, 1, true)
  end)
end)
