local Shell = require("spec.fixtures.shell")

local TWO_C_CASES = "[ RUN      ] a\n[       OK ] a\n[ RUN      ] b\n[       OK ] b\n"
local THREE_SPECS = "3 successes / 0 failures / 0 errors / 0 pending : 0.1 seconds\n"

-- Stands in for ./dev: replays the given reports, and fails the one command named in the file `failing`.
local FAKE_DEV = [[#!/bin/sh
report() {
  mkdir -p "build/$1/Testing/Temporary"
  cp "$2" "build/$1/Testing/Temporary/LastTest.log"
}
case "$CC_PRESET $1" in
  "release test") report release c_log && cat specs ;;
  "release bridge") report bridge bridge_log ;;
  "release hosts") cat hosts ;;
esac
test "$CC_PRESET $*" != "$(cat failing)" || { echo "the cause" && false; }
]]

local function runCi(case)
  local folder, remove = Shell.folder({
    dev = FAKE_DEV,
    c_log = case.cLog or TWO_C_CASES,
    bridge_log = case.bridgeLog or "[ RUN      ] a\nA warning[       OK ] a\n",
    specs = case.specs or THREE_SPECS,
    hosts = case.hosts or "ok: a\n",
    failing = case.failing or "",
  })
  local run = Shell.run(("cp -r .ci %s && cd %s && chmod +x dev && .ci/run"):format(folder, folder))
  remove()
  return { run.status, run.output:match("([^\n]*)\n$") }, run.output
end

describe(".ci/run #native", function()
  it("adds up the C cases, the specs and the host checks", function()
    assert.are.same({ 0, "7 passed, 0 failed" }, (runCi({})))
  end)

  it("shows the output of the steps that failed, and of no others", function()
    local _, output = runCi({ failing = "release lint" })
    assert.matches("./dev lint\nthe cause\n", output, 1, true)
    assert.not_matches("successes", output)
  end)

  for name, case in pairs({
    ["failed specs"] = {
      "5 passed, 3 failed",
      specs = "1 successes / 2 failures / 1 errors\n",
      failing = "release test",
    },
    ["a C case that crashed"] = { "7 passed, 1 failed", cLog = TWO_C_CASES .. "[ RUN      ] c\n" },
    ["no C cases"] = { "5 passed, 1 failed", cLog = "" },
    ["specs that crashed"] = { "4 passed, 1 failed", specs = "+++\n" },
    ["no specs"] = { "4 passed, 1 failed", specs = "0 successes / 0 failures / 0 errors\n" },
    ["a runner that fails after its report"] = { "7 passed, 1 failed", failing = "release test" },
    ["a sanitizer's finding"] = { "7 passed, 1 failed", failing = "sanitize test" },
    ["a data race"] = { "7 passed, 1 failed", failing = "threads test native/tests/crowd" },
    ["a failure under LuaJIT"] = { "7 passed, 1 failed", failing = "luajit test" },
    ["a failure on Windows"] = { "7 passed, 1 failed", failing = "release cross windows test --platform" },
    ["a failure on Arm"] = { "7 passed, 1 failed", failing = "release cross arm test --platform" },
    ["a failure in wasm"] = { "7 passed, 1 failed", failing = "release cross wasm test --platform" },
    ["no cases of the bridge"] = { "6 passed, 1 failed", bridgeLog = "" },
    ["a failed bridge"] = { "7 passed, 1 failed", failing = "release bridge" },
    ["failed host checks"] = { "7 passed, 2 failed", hosts = "ok: a\nFAILED: b\nFAILED: c\n" },
    ["no host checks"] = { "6 passed, 1 failed", hosts = "" },
    ["host checks that stop early"] = { "7 passed, 1 failed", failing = "release hosts" },
    ["a linter's finding"] = { "7 passed, 1 failed", failing = "release lint" },
  }) do
    it("fails on " .. name, function()
      assert.are.same({ 1, case[1] }, (runCi(case)))
    end)
  end
end)
