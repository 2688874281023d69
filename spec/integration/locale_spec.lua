local Files = require("spec.fixtures.level_files")
local Shell = require("spec.fixtures.shell")

-- Windows has such a locale of its own. For the others, the spec makes one.
local SET_LOCALE = ("assert(os.setlocale(%q, 'numeric'))"):format(Shell.WINDOWS and "German" or "comma")

describe("in a locale with a decimal comma", function()
  local folder, remove
  setup(function()
    folder, remove = Shell.folder({ ["a.obj"] = "v 0 0 0\nv 1.5 0 0\nv 0 2 3\nf 1 2 3\n" })
    local made = Shell.run(("localedef -i de_DE -f ISO-8859-1 %s/comma"):format(folder))
    assert(made.status == 0, made.errors)
  end)
  teardown(function()
    remove()
  end)

  --- What a script prints there.
  local function outputOf(code)
    local start = SET_LOCALE .. ' local cc = require("characterController") '
    Shell.write(folder .. "/script.lua", start .. code)
    local run = Shell.run(("LOCPATH=%s %s %s/script.lua %s/a.obj"):format(folder, Shell.LUA, folder, folder))
    assert.same({ 0, "" }, { run.status, run.errors })
    return run.output
  end

  if Files.readerIsBuilt then
    it("a level file loads", function()
      assert.equal("true\n", outputOf('print(require("characterController.levels").load(arg[1])[4] == 1.5)'))
    end)
  end

  it("a tuning script is read", function()
    assert.equal("true\n", outputOf('print(cc.Tuning.parse("return { walkSpeed = 1.5 }").walkSpeed == 1.5)'))
  end)

  it("the jump arcs have decimal points", function()
    local svg = outputOf('print(cc.Sheet.toSvg(cc.Sheet.measure("first-person", { tickRate = 20 })))')
    assert.matches('<polyline points="%d+%.%d,%d+%.%d ', svg)
    assert.not_matches('[xy]%d?="%d+,', svg)
    local Sheet = require("characterController.sheet")
    assert.equal(Sheet.toSvg(Sheet.measure("first-person", { tickRate = 20 })) .. "\n", svg)
  end)

  local function textOf(name)
    return Shell.run(("cat %s/%s"):format(folder, name)).output
  end

  --- Runs the command line there, as a host that has set its locale would.
  local function command(arguments)
    local start = Shell.quote(SET_LOCALE)
    local run =
      Shell.run(("LOCPATH=%s %s -e %s bin/character-controller %s"):format(folder, Shell.LUA, start, arguments))
    assert.same({ 0, "" }, { run.status, run.errors })
  end

  it("a written spec has its tolerance to the last digit", function()
    local write =
      'assert(require("characterController.testing").writeSpec(%q, { recording = "a.rec", tolerance = %s }))'
    for given, written in pairs({ ["0.05"] = "0.05", ["0.1 + 0.2"] = "0.30000000000000004", ["1.5e-7"] = "1.5e-07" }) do
      outputOf(write:format(folder .. "/a_spec.lua", given))
      assert.equal(written, textOf("a_spec.lua"):match("{ tolerance = (.-) }"))
    end
  end)

  it("the commands read and write numbers with a point", function()
    assert(require("spec.fixtures.recordings").walk():save(folder .. "/a.rec"))
    command(("replay %s/a.rec --tolerance 0.25 --spec %s/b_spec.lua"):format(folder, folder))
    assert.matches("{ tolerance = 0.25 }", textOf("b_spec.lua"), 1, true)
    command(("sheet first-person --tick-rate 12.5 --svg %s/a.svg"):format(folder))
    assert.matches(">first-person at 12.5 Hz<", textOf("a.svg"), 1, true)
  end)

  it("rebinds are exported with a point, and imported", function()
    local output = outputOf([[
      local first, second = cc.Input.new(), cc.Input.new()
      first:rebind("look", { control = "mouse:motion", scale = { x = 0.25, y = 1 / 3 } })
      assert(second:importBindings(first:exportBindings()))
      print(second:exportBindings())]])
    assert.matches("scale = { x = 0.25, y = 0.33333333333333331 }", output, 1, true)
  end)
end)
