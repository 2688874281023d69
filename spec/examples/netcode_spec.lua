local Shell = require("spec.fixtures.shell")

local function play(arguments)
  local run = Shell.lua("examples/netcode/main.lua", arguments)
  assert.equal(0, run.status, run.errors)
  local lost, rollbacks, jumps = run.output:match("(%d+) packets lost.*rollbacks: (%d+), jumps heard: (%d+)")
  local server, client = run.output:match("server (%x+), client (%x+)")
  return { lost = tonumber(lost), rollbacks = tonumber(rollbacks), jumps = tonumber(jumps), agree = server == client }
end

describe("examples/netcode", function()
  it("rolls back once on a clean link, for what only the server knew, and hears each jump once", function()
    assert.same({ lost = 0, rollbacks = 1, jumps = 13, agree = true }, play("250 0"))
  end)

  it("ends in step with the server although packets are lost", function()
    local result = play("100 40")
    assert.is_true(result.agree and play("").agree)
    assert.is_true(result.lost > 500 and result.rollbacks > 1)
  end)

  it("ends out of step when nothing gets through", function()
    assert.is_false(play("100 100").agree)
  end)

  it("refuses a bad argument", function()
    local run = Shell.lua("examples/netcode/main.lua", "slow")
    assert.same({ 1, "LAG_MS: expected a number from 0 to 2000, got 'slow'\n" }, { run.status, run.errors })
  end)
end)
