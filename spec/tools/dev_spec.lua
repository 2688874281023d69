local Shell = require("spec.fixtures.shell")

local DEV = Shell.quote(require("lfs").currentdir() .. "/dev")

describe("./dev #native", function()
  it("runs a script from any folder, with its arguments, its output alone and its exit status", function()
    local folder, remove = Shell.folder({
      ["my script.lua"] = 'require("characterController") print(...) os.exit(7, true)',
    })
    finally(remove)
    local run = Shell.run(("cd %s && env -u LUA_PATH -u LUA_CPATH %s lua 'my script.lua' 'a b' -c"):format(folder, DEV))
    assert.are.same({ 7, "a b\t-c\n" }, { run.status, run.output })
  end)

  it("asks apt for the missing packages only, and says so when it cannot have them", function()
    local folder, remove = Shell.folder({
      ["dpkg-query"] = '#!/bin/sh\nfor name; do echo "installed $name"; done | grep -v -e cglm -e cmake\n',
      ["apt-get"] = '#!/bin/sh\necho "apt-get $*"\nexit 1\n',
      ["sudo"] = '#!/bin/sh\nexec "$@"\n',
    })
    finally(remove)
    local run = Shell.run(("chmod +x %s/* && PATH=%s:$PATH %s run"):format(folder, folder, DEV))
    assert.are.same({ 1, "" }, { run.status, run.output })
    assert.matches("apt%-get [^\n]* install [^\n]*recommends cmake libcglm%-dev\n", run.errors)
    assert.matches("could not install cmake libcglm-dev", run.errors, 1, true)
  end)

  for arguments, message in pairs({
    ["fly"] = "expected a command, got 'fly'",
    ["format absent.c"] = "no such file or folder: absent.c",
    ["test a b"] = "test takes one filter at most, got 2",
  }) do
    it("refuses " .. arguments, function()
      local run = Shell.run(DEV .. " " .. arguments)
      assert.are.same({ 1, "" }, { run.status, run.output })
      assert.matches(message, run.errors, 1, true)
    end)
  end
end)
