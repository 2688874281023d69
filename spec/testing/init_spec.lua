local Testing = require("characterController.testing")
local refuses = require("spec.fixtures.character").refuses

describe("the kit's assertions", function()
  local course = Testing.course():floor(20, { id = "road" }):wall({ id = "end" })
  local hop = course:run():move(0, 1):wait(0.5):press("jump"):wait(1.5)

  local function lowerThan(height)
    return function(frame)
      return frame.position.y < height
    end
  end

  local function check(verdict, case)
    return function()
      verdict()[case[1]](hop, case[2], case[3])
    end
  end
  local function affirm()
    return assert
  end
  local function deny()
    return assert.is_not
  end

  for claim, case in pairs({
    ["reach z = -3.03 within 0.001 m"] = { "reaches", { z = -3.03 }, 0.001 },
    ['reach "road"'] = { "reaches", "road" },
    ["end at x = 0, y = 0, z = -8 within 0.01 m"] = { "endsAt", { x = 0, y = 0, z = -8 } },
    ['end on "road"'] = { "endsAt", "road" },
    ["peak at 1.1 m within 0.011 m"] = { "peaksAt", 1.1 },
    ["move at 4 m/s"] = { "movesAt", 4 },
    ["go through grounded, airborne, grounded"] = { "hasModes", { "grounded", "airborne", "grounded" } },
    ['emit "jumped" 1 time'] = { "emits", "jumped", 1 },
    ['emit "landed"'] = { "emits", "landed" },
    ["stay low"] = { "always", lowerThan(2), "stay low" },
  }) do
    it("see the character " .. claim, function()
      check(affirm, case)()
      refuses(check(deny, case), "Expected the character not to " .. claim)
    end)
  end

  for finding, case in pairs({
    ["came within 1.000 m. See tick 120"] = { "reaches", { z = -9 } },
    ["never stood on it"] = { "reaches", "end" },
    ["ended at x = 0"] = { "endsAt", { z = -7.9 } },
    ['end on "start"'] = { "endsAt", "start" },
    ["stay grounded, but it did not. See tick 31 (0.517 s)"] = { "staysGrounded" },
    ["peaked at 1.100 m. See tick 50"] = { "peaksAt", 1.08 },
    ["moved at 4.000 m/s"] = { "movesAt", 4.1 },
    ["went through grounded, airborne, grounded. See tick 70"] = { "hasModes", { "grounded", "airborne" } },
    ["See tick 120"] = { "hasModes", { "grounded", "airborne", "grounded", "airborne" } },
    ["emitted it 1 time(s). See tick 31"] = { "emits", "jumped", 2 },
    ["emitted it 0 time(s)"] = { "emits", "bonked" },
    ["on every tick, but it did not. See tick 32"] = { "always", lowerThan(0.15) },
  }) do
    it("fail with: " .. finding, function()
      check(deny, case)()
      refuses(check(affirm, case), "Expected the character to ", finding)
    end)
  end

  it("print four ticks on each side of the fault, with their events", function()
    local _, message = pcall(check(affirm, { "staysGrounded" }))
    local ticks = {}
    for mark, tick in tostring(message):gmatch("\n([ >]) +(%d+)") do
      ticks[#ticks + 1] = mark .. tick
    end
    assert.equal(" 27 28 29 30>31 32 33 34 35", table.concat(ticks))
    assert.matches("\n> +31 [^\n]*airborne[^\n]*jumped", tostring(message))
  end)

  for message, case in pairs({
    ['did you mean "road"?'] = { "reaches", "raod" },
    ["place: expected a body's id or a table with x, y or z"] = { "reaches", {} },
    ["place.x: expected a finite number"] = { "endsAt", { x = "1" } },
    ['did you mean "landed"?'] = { "emits", "landde" },
    ['unknown mode "walking"'] = { "hasModes", { "walking" } },
    ["tolerance: expected 0 or more"] = { "peaksAt", 1, -1 },
  }) do
    it("refuse a slip, also when negated: " .. message, function()
      refuses(check(deny, case), message)
    end)
  end

  it("refuse what is no run, and a run without ticks", function()
    refuses(function()
      assert.staysGrounded(hop.hero)
    end, "run: expected a run")
    refuses(function()
      assert.staysGrounded(course:run())
    end, "no tick is recorded")
  end)
end)
