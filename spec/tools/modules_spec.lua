local Shell = require("spec.fixtures.shell")

local SCRIPT = require("lfs").currentdir() .. "/scripts/check_modules.lua"
local LIBRARY = "lua/characterController/"

local function requires(name)
  return ('local Module = require("characterController.%s")\n'):format(name)
end

--- Checks a small sound project with one more file in it.
local function checkWith(path, text)
  local folder, remove = Shell.folder({
    ["docs/installing.md"] = "\n## Modules\n`Simulation` and `.levels`, but not `.native`\n## Next",
    ["docs/kit.md"] = "\n## `movement.motion`\n`Motion.move(character)`\n## `movement.timer`\n`Timer.wait()`",
    ["docs/modes.md"] = "`grounded`",
    [LIBRARY .. "simulation.lua"] = requires("internal.tick.tick"),
    [LIBRARY .. "internal/tick/tick.lua"] = requires("internal.body.mover"),
    [LIBRARY .. "internal/cli/init.lua"] = requires("simulation"),
    [LIBRARY .. "modes/grounded.lua"] = requires("movement.motion") .. "Module.move()",
    [path] = text,
  })
  local run = Shell.run(("cd %s && %s %s $(find * -name '*.lua')"):format(folder, Shell.LUA, Shell.quote(SCRIPT)))
  remove()
  return run
end

describe("the lint of modules #native", function()
  it("passes a project that keeps the rules", function()
    local run = checkWith("examples/a.lua", requires("simulation") .. requires("levels") .. requires("modes.grounded"))
    assert.are.same({ 0, "", "" }, { run.status, run.output, run.errors })
  end)

  it("allows ^ in text and comments, and the C library's maths in what only draws", function()
    assert.equal(0, checkWith("examples/a.lua", [[return ("a"):find("\"^a"), '^', Math.sin -- math.sin(x ^ 2)]]).status)
    assert.equal(0, checkWith("examples/playground/draw/a.lua", "return math.sin(x ^ 2)").status)
  end)

  it("passes functions that stay in LuaJIT's interpreter", function()
    local text = 'require("characterController.noJit")()\nreturn function() end'
    assert.equal(0, checkWith(LIBRARY .. "internal/body/a.lua", text).status)
  end)

  for _, case in ipairs({
    { LIBRARY .. "internal/body/a.lua", requires("internal.tick.tick"), "internal/tick, which comes after" },
    { LIBRARY .. "internal/body/a.lua", requires("simulation"), "requires simulation, and so internal/tick" },
    { LIBRARY .. "internal/new/a.lua", "", "internal/new has no place" },
    { LIBRARY .. "modes/a.lua", requires("internal.body.mover"), "requires internal.body.mover" },
    { LIBRARY .. "modes/a.lua", requires("movement.secret"), "requires movement.secret" },
    { LIBRARY .. "modes/a.lua", requires("movement.motion") .. "Module.wait()", "uses Module.wait" },
    { LIBRARY .. "movement/jump.lua", "return character._core", "reads the private field _core" },
    { "examples/a.lua", "pcall(require, 'characterController.native')", "requires native" },
    { "examples/a.lua", requires("modes.secret"), "requires modes.secret" },
    { "examples/a.lua", requires("secret"), "requires secret" },
    { LIBRARY .. "internal/body/a.lua", 'return "--" .. x ^ 2', "uses ^" },
    { LIBRARY .. "internal/body/a.lua", "return function() end", "has functions, and lacks the line" },
    { "examples/a.lua", "local sin = math.sin", "uses math.sin" },
  }) do
    local path, text, message = case[1], case[2], case[3]
    it(("says of %s: %s"):format(path, message), function()
      local run = checkWith(path, text)
      assert.are.same({ 1, "" }, { run.status, run.errors })
      assert.matches(path .. ": ", run.output, 1, true)
      assert.matches(message, run.output, 1, true)
    end)
  end
end)
