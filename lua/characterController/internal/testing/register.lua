--- Adds the kit's assertions to luassert.
local Assertions = require("characterController.internal.testing.assertions")
local Check = require("characterController.internal.base.check")
local Run = require("characterController.internal.testing.run")
local luassert = require("luassert")

local FAILURE = "Expected the character %s %s, but it %s. See tick %d (%.3f s):\n%s"

--- Raises the message to show, unless the judge's verdict is the one that is `wanted`.
local function demand(wanted, judge, run, first, second)
  if getmetatable(run) ~= Run then
    Check.fail(Check.mismatch("run", "a run", run))
  elseif #run.frames == 0 then
    Check.fail("run: no tick is recorded, so there is nothing to judge")
  end
  local holds, tick, claim, found = judge(run, first, second)
  if holds ~= wanted then
    error(FAILURE:format(wanted and "to" or "not to", claim, found, tick, run.frames[tick].time, run:trace(tick)), 0)
  end
end

--- A bad argument fails the assertion whether or not it is negated, and luassert points at the spec's line.
local function register(name, check)
  luassert:register("assertion", name, function(state, arguments)
    local passed, problem = pcall(check, state.mod, arguments[1], arguments[2], arguments[3])
    if not passed then
      state.failure_message = tostring(problem):gsub("^[^\n]-luassert[/\\]%w+%.lua:%d+: ", "")
    end
    return passed == state.mod
  end)
end

for name, judge in pairs(Assertions) do
  register(name, function(wanted, ...)
    demand(wanted, judge, ...)
  end)
end
register("replays", (require("characterController.internal.testing.replays")))
