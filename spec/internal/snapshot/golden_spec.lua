local GoldenRun = require("spec.fixtures.golden_run")
local Math = require("characterController.math")
local Shell = require("spec.fixtures.shell")

local ADVICE =
  "if movement was meant to change: ./dev lua spec/internal/snapshot/golden.lua > spec/internal/snapshot/golden.txt"

-- Loaded first, it is the C library's maths for our module, for Bullet and for Lua. Each result is 1% too large.
local WRONG_LIBRARY = [[
#include <math.h>
#define ONE(f) double f(double x) { return f##l(x) * 1.01; } float f##f(float x) { return f(x); }
#define TWO(f) double f(double x, double y) { return f##l(x, y) * 1.01; } \
  float f##f(float x, float y) { return f(x, y); }
ONE(sin) ONE(cos) ONE(tan) ONE(asin) ONE(acos) ONE(atan) ONE(exp) ONE(exp2) ONE(log) ONE(log2) ONE(log10) ONE(cbrt)
TWO(atan2) TWO(pow) TWO(hypot)
void sincos(double x, double *sine, double *cosine) { *sine = sinl(x) * 1.01; *cosine = cosl(x) * 1.01; }
void sincosf(float x, float *sine, float *cosine) { *sine = sinl(x) * 1.01; *cosine = cosl(x) * 1.01; }
]]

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

  it("gives them in another process, whose C library is wrong #native", function()
    if os.getenv("CC_PRESET") == "sanitize" then
      return pending("the sanitizers take the place of the wrong library")
    end
    local folder, remove = Shell.folder({ ["wrong.c"] = WRONG_LIBRARY })
    finally(remove)
    local build = Shell.run(("cd %s && cc -shared -fPIC -o wrong.so wrong.c -lm"):format(Shell.quote(folder)))
    assert.equal(0, build.status, build.errors)
    local lua = ("LD_PRELOAD=%s %s "):format(Shell.quote(folder .. "/wrong.so"), Shell.LUA)
    local probe = Shell.run(lua .. '-e \'io.write(("%.2f %.2f"):format(math.exp(0), 4 ^ tonumber("1.5") / 8))\'')
    assert.equal("1.01 1.01", probe.output, probe.errors)
    local run = Shell.run(lua .. "spec/internal/snapshot/golden.lua")
    assert.equal(golden, run.output, run.errors)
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
