local Shell = require("spec.fixtures.shell")

local TWO_C_CASES = "[ RUN      ] a\n[       OK ] a\n[ RUN      ] b\n[       OK ] b\n"
local THREE_SPECS = "3 successes / 0 failures / 0 errors / 0 pending : 0.1 seconds\n"

-- Stands in for ./dev: replays the given reports, and fails the one command named in the file `failing`.
local FAKE_DEV = [[#!/bin/sh
mkdir -p build/release/Testing/Temporary
cp c_log build/release/Testing/Temporary/LastTest.log
if [ "$1" = hosts ]; then cat hosts; else cat specs; fi
test "$CC_PRESET $1" != "$(cat failing)"
]]

local function runCi(case)
  local folder, remove = Shell.folder({
    dev = FAKE_DEV,
    c_log = case.cLog or TWO_C_CASES,
    specs = case.specs or THREE_SPECS,
    hosts = case.hosts or "ok: a\n",
    failing = case.failing or "",
  })
  local run = Shell.run(("cp -r .ci %s && cd %s && chmod +x dev && .ci/run"):format(folder, folder))
  remove()
  return { run.status, run.output:match("([^\n]*)\n$") }
end

describe(".ci/run #native", function()
  it("adds up the C cases, the specs and the host checks", function()
    assert.are.same({ 0, "6 passed, 0 failed" }, runCi({}))
  end)

  for name, case in pairs({
    ["failed specs"] = { "4 passed, 3 failed", specs = "1 success / 2 failures / 1 error\n", failing = "release test" },
    ["a C case that crashed"] = { "6 passed, 1 failed", cLog = TWO_C_CASES .. "[ RUN      ] c\n" },
    ["no C cases"] = { "4 passed, 1 failed", cLog = "" },
    ["specs that crashed"] = { "3 passed, 1 failed", specs = "+++\n" },
    ["no specs"] = { "3 passed, 1 failed", specs = "0 successes / 0 failures / 0 errors\n" },
    ["a runner that fails after its report"] = { "6 passed, 1 failed", failing = "release test" },
    ["a sanitizer's finding"] = { "6 passed, 1 failed", failing = "sanitize test" },
    ["a data race"] = { "6 passed, 1 failed", failing = "threads test" },
    ["a failure under LuaJIT"] = { "6 passed, 1 failed", failing = "luajit test" },
    ["a failed bridge"] = { "6 passed, 1 failed", failing = "release bridge" },
    ["failed host checks"] = { "6 passed, 2 failed", hosts = "ok: a\nFAILED: b\nFAILED: c\n" },
    ["no host checks"] = { "5 passed, 1 failed", hosts = "" },
    ["host checks that stop early"] = { "6 passed, 1 failed", failing = "release hosts" },
    ["a linter's finding"] = { "6 passed, 1 failed", failing = "release lint" },
  }) do
    it("fails on " .. name, function()
      assert.are.same({ 1, case[1] }, runCi(case))
    end)
  end
end)
