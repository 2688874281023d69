local Shell = require("spec.fixtures.shell")

local CROSS = Shell.quote(Shell.ROOT .. "/dev") .. " cross "
local TARGET = os.getenv("CC_TARGET")

describe("./dev cross", function()
  for arguments, cause in pairs({
    [""] = "expected a target, got ''",
    ["amiga test"] = "expected a target, got 'amiga'",
    ["../build test"] = "expected a target, got '../build'",
    ["arm"] = "expected test or lua, got ''",
    ["windows run"] = "expected test or lua, got 'run'",
    ["arm test --platform jump"] = "test takes one filter at most, got 2",
  }) do
    it(("refuses '%s', and says what it takes"):format(arguments), function()
      local run = Shell.run(CROSS .. arguments)
      assert.same({ 1, "" }, { run.status, run.output })
      assert.matches(cause, run.errors, 1, true)
      assert.matches("windows test [FILTER", run.errors, 1, true)
    end)
  end

  if not TARGET then
    return
  end

  local function run(script, command)
    local folder, remove = Shell.folder({
      ["dépôt 日本/mon script.lua"] = script,
      ["dépôt 日本/sibling.lua"] = "return 'found'",
    })
    finally(remove)
    return Shell.run(("cd %s/dép* && %s"):format(folder, command:format(CROSS .. TARGET .. " lua")))
  end

  it("gives a script its arguments, input and neighbours, and hands back its output and status", function()
    local result = run(
      [[require("characterController")
      print(require("sibling"), ...)
      io.write(io.read("a"))
      io.stderr:write("complaint\n")
      os.exit(7, true)]],
      [[printf 'a\r\n\032b\n' | %s 'mon script.lua' 'é 日' '' '"q" \' '*' --help]]
    )
    assert.same({ 7, 'found\té 日\t\t"q" \\\t*\t--help\na\r\n\26b\n' }, { result.status, result.output })
    assert.matches("complaint\n$", result.errors)
  end)

  it("runs a script by its full path, and reports its error", function()
    local result = run('error("broken")', '%s "$PWD/mon script.lua"')
    assert.same({ 1, "" }, { result.status, result.output })
    assert.matches("日本/mon script.lua:1: broken", result.errors, 1, true)
  end)
end)
