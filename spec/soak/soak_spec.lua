local Soak = require("spec.soak.soak")

local MODES = { "grounded", "airborne", "sliding", "dashing", "mantling", "flying", "swimming", "climbing" }
local EXAMPLES = { "wallRunning", "hanging", "crouchSliding", "swinging", "grinding", "pounding", "rolling", "lunging" }

describe("random play with every ability and move", function()
  for seed, case in ipairs({ { 30, "mesh" }, { 60, "boxes" }, { 240, "boxes" } }) do
    it(("ends no tick badly at %d Hz among %s"):format(case[1], case[2]), function()
      local report = Soak.run({ ticks = 8000, seed = seed, rate = case[1], form = case[2] })
      assert.is_nil(report.fault)
      for _, modes in ipairs(case[1] == 30 and { MODES, EXAMPLES } or {}) do
        for _, mode in ipairs(modes) do
          assert(report.modes[mode], "nobody was " .. mode)
        end
      end
      for _, event in ipairs({ "crushed", "bounced", "moveEnded", "touched" }) do
        assert(report.events[event], "nothing raised " .. event)
      end
    end)
  end
end)
