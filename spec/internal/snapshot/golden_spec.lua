local GoldenRun = require("spec.fixtures.golden_run")
local Math = require("characterController.math")
local Shell = require("spec.fixtures.shell")

local ADVICE =
  "if movement was meant to change: ./dev lua spec/internal/snapshot/golden.lua > spec/internal/snapshot/golden.txt"

describe("the golden run", function()
  local golden, trail
  local ticks, turned = {}, { ferry = 0, carousel = 0 }

  --- Counts the ticks on which a tourist does each thing, and the degrees by which each support turns one.
  local function watch(tour)
    for _, hero in ipairs(tour:getCharacters()) do
      local state, support = hero._core.state, hero.support
      local doing = {
        [hero.mode] = true,
        ["on " .. (support or "nothing")] = true,
        ["at an odd angle"] = hero.yaw % 1 ~= 0 and Math.length(hero.velocity.x, hero.velocity.z) > 0.5,
        ["swimming up or down"] = hero.mode == "swimming" and math.abs(hero.pitch) > 5,
        ["facing away from the view"] = hero.facing ~= hero.yaw,
        ["knocked back"] = state.knockback ~= nil and hero.grounded,
        ["in a layered move"] = state.moves ~= nil,
        ["pushing"] = state.push ~= nil,
      }
      for what, does in pairs(doing) do
        ticks[what] = (ticks[what] or 0) + (does and 1 or 0)
      end
      if turned[support] then
        turned[support] = turned[support] + math.abs(state.ride.turn or 0)
      end
    end
  end

  setup(function()
    local file = assert(io.open("spec/internal/snapshot/golden.txt", "rb"))
    golden = file:read("*a")
    file:close()
    trail = GoldenRun.play(watch)
  end)

  it("gives the golden hashes", function()
    assert.equal(golden, trail, ADVICE)
  end)

  it("gives them in another process", function()
    local run = Shell.lua("spec/internal/snapshot/golden.lua")
    assert.equal(golden, (run.output:gsub("\r\n", "\n")), run.errors)
  end)

  it("turns, dashes, swims, rides and is knocked back", function()
    local doings = {
      "at an odd angle",
      "facing away from the view",
      "dashing",
      "swimming up or down",
      "on ferry",
      "on carousel",
      "on slab",
      "knocked back",
      "in a layered move",
    }
    for _, what in ipairs(doings) do
      assert.is_true((ticks[what] or 0) > 100, what)
    end
    assert.is_true(turned.ferry > 90 and turned.carousel > 90)
  end)

  it("pushes dynamic bodies", function()
    assert.is_true(ticks.pushing > 5)
  end)
end)
