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

  describe("test", function()
    -- Runs each of `reports`, a shell script, in place of a spec file. Gives the status, the summary and the output.
    local function addUp(reports)
      local folder, remove = Shell.folder(reports)
      finally(remove)
      local script = 'set -euo pipefail; source scripts/common.sh; source scripts/test.sh; run_specs() { sh "$1"; }; '
      local run = Shell.run("bash -c " .. Shell.quote(script .. "run_spec_files " .. folder .. "/*"))
      return { run.status, run.output:match("([^\n]*) : %d+ seconds\n$") }, run.output
    end
    local GOOD = "echo 1 success / 0 failures / 0 errors / 0 pending"

    it("adds up the files, and shows only the reports that say more", function()
      local result, output = addUp({
        a = GOOD,
        b = GOOD,
        c = "echo 2 successes / 0 failures / 0 errors / 1 pending; echo no window",
      })
      assert.are.same({ 0, "4 successes / 0 failures / 0 errors / 1 pending" }, result)
      assert.matches("no window", output, 1, true)
      assert.not_matches("1 success /", output, 1, true)
    end)

    for name, case in pairs({
      fails = { "echo 0 successes / 1 failure / 2 errors / 0 pending; exit 3", "1 successes / 1 failures / 2 errors" },
      crashes = { "kill -SEGV $$", "1 successes / 0 failures / 1 errors" },
      ["exits with no report"] = { "true", "1 successes / 0 failures / 1 errors" },
      ["fails after its report"] = { GOOD .. "; exit 1", "2 successes / 0 failures / 1 errors" },
    }) do
      it("fails when a file " .. name, function()
        local result, output = addUp({ a = case[1], b = GOOD })
        assert.are.same({ 1, case[2] .. " / 0 pending" }, result)
        assert.matches("/a ended with status", output, 1, true)
      end)
    end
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
