local Fuzz = require("spec.fuzz")
local Native = require("characterController.native")
local Random = require("spec.fuzz.random")
local Scene = require("spec.fuzz.scene")
local Simulation = require("characterController.simulation")
local goodCalls = require("spec.fuzz.calls")

describe("a short run of the fuzzer", function()
  for target in pairs(Fuzz.targets) do
    it("finds no fault in " .. target, function()
      local report = Fuzz.run(target, 1, target == "api" and 15 or 4)
      assert.same({}, report.faults)
      assert.is_true(report.accepted > 0 and report.refused > 0, "the inputs were all accepted, or all refused")
    end)
  end
end)

describe("the API's fuzzer", function()
  it("has a call of every native function, and of every method of a simulation", function()
    local scene, called = Scene.new(Random.new(1)), {}
    scene.meddle = function() end
    for _, group in ipairs(goodCalls(scene)) do
      for key in pairs(group[4]) do
        called[group[2][key]] = true
      end
    end
    for _, functions in ipairs({ Native, Native.World, Native.Crowd, Simulation }) do
      for name, value in pairs(functions) do
        -- Callbacks do the closing.
        assert(type(value) ~= "function" or called[value] or name == "close", name .. " is never called")
      end
    end
  end)
end)
