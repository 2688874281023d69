--- Writes a busted spec that replays a recording. It does not load luassert.
require("characterController.noJit")()

local Check = require("characterController.internal.base.check")
local Data = require("characterController.internal.base.data")
local Files = require("characterController.internal.base.files")

---@class SpecOptions
---@field recording string Each path is as the spec will find it, from where busted runs.
---@field tuning? string A tuning script.
---@field setup? string A Lua file that returns the replay's `setup` function.
---@field tolerance? number

local OPTIONS = Data.set({ "recording", "tuning", "setup", "tolerance" })

local TEMPLATE = [[
require("characterController.testing")

describe(%q, function()
  it("replays as it was recorded", function()
    assert.replays(%q%s)
  end)
end)
]]

---@param path string
---@param options SpecOptions
---@return true? written
---@return string? message
return function(path, options)
  Check.type("path", path, "string")
  Check.keys("options", options, OPTIONS)
  local recording, fields = Check.type("options.recording", options.recording, "string"), {}
  if options.setup ~= nil then
    local setup = Check.type("options.setup", options.setup, "string")
    fields[#fields + 1] = ('setup = require("characterController.files").run(%q)'):format(setup)
  end
  if options.tuning ~= nil then
    fields[#fields + 1] = ("tuning = %q"):format(Check.type("options.tuning", options.tuning, "string"))
  end
  if options.tolerance ~= nil then
    fields[#fields + 1] = "tolerance = " .. Files.spellNumber(Check.number("options.tolerance", options.tolerance, 0))
  end
  local rest = fields[1] and (", { %s }"):format(table.concat(fields, ", ")) or ""
  return Files.replace(path, TEMPLATE:format(recording, recording, rest))
end
