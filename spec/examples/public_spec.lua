local Shell = require("spec.fixtures.shell")

describe("the examples, which people copy,", function()
  local function linesWith(pattern)
    local run = Shell.run(("grep -rnIE %s examples"):format(Shell.quote(pattern)))
    assert.equal("", run.errors)
    return run.output
  end

  it("load no module that may change in a release", function()
    assert.matches("gliding%.lua", linesWith([[characterController\.movement]]))
    assert.equal("", linesWith([[characterController\.(internal|native)]]))
  end)

  it("read no private field", function()
    assert.equal("", linesWith([[\.(_core|registry|byId|despawned|BUILT_IN_MODES)\b|sim\.characters\b]]))
  end)
end)
