local Shell = require("spec.fixtures.shell")
local version = require("characterController").version

local function textOf(path)
  return Shell.run("cat " .. path).output
end

describe("the version", function()
  it("is the CMake project's", function()
    assert.matches("^%d+%.%d+%.%d+$", version)
    assert.equal(version, textOf("CMakeLists.txt"):match("project%(characterController VERSION (%S+)"))
  end)

  it("names the only rockspec, and the rock", function()
    local name = ("character-controller-%s-1.rockspec"):format(version)
    assert.equal(name .. "\n", Shell.run("ls *.rockspec").output)
    assert.equal(version .. "-1", textOf(name):match('\nversion = "(.-)"'))
  end)

  it("is in every name of an archive, and in the request that the docs show", function()
    local names =
      Shell.run("grep -rhoE 'character-controller-[0-9]+(\\.[0-9]+)+' *.rockspec README.md docs scripts | sort -u")
    assert.equal(("character-controller-%s\n"):format(version), names.output)
    assert.equal(version:match("^%d+%.%d+"), textOf("docs/cmake.md"):match("find_package%(characterController (%S+)"))
    assert.equal(version, textOf("docs/installing.md"):match('`cc.version`[^\n]-"(.-)"'))
  end)
end)

describe("the docs' list of modules", function()
  it("has every field of the library", function()
    local list = textOf("docs/installing.md"):match("\n## Modules\n(.-)\n## ")
    for name in pairs(require("characterController")) do
      assert.matches("[`.]" .. name .. "`", list)
    end
  end)
end)
