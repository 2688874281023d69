local Shell = require("spec.fixtures.shell")

describe("the hot reload example", function()
  it("takes the good saves and plays on through the bad ones", function()
    local run = Shell.lua("examples/hot_reload/main.lua")
    assert.are.same({ 0, "" }, { run.status, run.errors })
    local moves = {}
    for metres in run.output:gmatch("moved (%S+) m") do
      moves[#moves + 1] = tonumber(metres)
    end
    assert.are.same({ 2, 6, 6, 6, 3, 1, 5, 5 }, moves)
    assert.matches("refused tuning%.lua:3: walkspeed: did you mean walkSpeed%?", run.output)
    assert.matches("refused tuning%.lua:1: it runs too long", run.output)
    assert.matches("refused conveyed%.lua:4: [^\n]*belt[^\n]*rolled back", run.output)
    assert.matches('warning: mode "conveyed": like: [^\n]*did you mean "airborne"', run.output)
    assert.matches("to x = 34%.00\n$", run.output)
  end)
end)
