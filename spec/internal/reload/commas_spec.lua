local Character = require("spec.fixtures.character")
local Scratch = require("spec.fixtures.scratch")
local Tuning = require("characterController.tuning")
local newSimulation = require("spec.fixtures.reloading")

local SLIP = "6,5 has a decimal comma; write numbers with a point, as in 6.5"

describe("a decimal comma", function()
  for _, script in ipairs({
    "return { walkSpeed = 6,5 }",
    "return {walkSpeed=6,5,jumpHeight=1}",
    "return { jumpHeight = 1; walkSpeed = 6,5; }",
    "return { walkSpeed = --[[ m/s ]] 6,5, -- was 4\n}",
    "return { ['walkSpeed'] = 6,5 }",
    "return { dash = { speed = 6,5 } }",
    "return { gravity = { x = 0, y = -6,5, z = 0 } }",
    "return { user = { list = { 1, 2 }, pace = 6,5 } }",
    "return { walkSpeed = 2 * 6,5 }",
    "return { walkSpeed = 6,5 * 2 }",
    "return { walkSpeed = 6,5e0 }",
    "return { walkSpeed = math.max(1, 2) + 6,5 }",
    "return { walkSpeed = 2 * (6,5 - 1) }",
    "return { walkSpeed = math.sqrt(6,5) }",
    "local speed = 6,5 return { walkSpeed = speed }",
    "local speed = 6, 5 return { walkSpeed = speed }",
    "speed = 6,5 return { walkSpeed = speed }",
    "local a, b = 1, 'b' local t = {} t.walkSpeed = 6,5 return t",
    "local a, t = [[a]], {}; t['walkSpeed'] = 6,5 return t",
    "local t = {} for i = 1,2 do t.walkSpeed = 6,5 end return t",
    "local t = {} if t then t.a, t.b = 1,2 else t.walkSpeed = 6,5 end return t",
    "local t = { walkSpeed = 7 } if t.walkSpeed > 6,5 then t = {} end return t",
    "local function make(a, b) return { walkSpeed = 6,5 } end return make()",
  }) do
    it("is named with its line in: " .. script, function()
      assert.same({ nil, "hero.lua:3: " .. SLIP }, { Tuning.parse("-- 1,5 m\r\n\r\n" .. script, "hero.lua") })
    end)
  end

  for script, user in pairs({
    ["return { user = { 6, 5 } }"] = { 6, 5 },
    ["return { user = {6,5} }"] = { 6, 5 },
    ["return { user = { a = { 6,5 }, { 6,5 } } }"] = { a = { 6, 5 }, { 6, 5 } },
    ["return { user = { a = 'x', 6,5 } }"] = { a = "x", 6, 5 },
    ["return { user = { a = 6, 5 } }"] = { a = 6, 5 },
    ["return { user = { a = 2,6,5 } }"] = { a = 2, 6, 5 },
    ["return { user = { a = 6,b = 5 } }"] = { a = 6, b = 5 },
    ["return { user = { 'a = 6,5', [[b = 6,5]] } } -- c = 6,5"] = { "a = 6,5", "b = 6,5" },
    ["return { user = { a = math.min(6,5), b = ('%d%d'):format(6,5) } }"] = { a = 5, b = "65" },
    ["local a, b = 6,5 return { user = { a, b } }"] = { 6, 5 },
    ["local t = {} t[1], t.b = t.c or 6,5 return { user = t }"] = { 6, b = 5 },
    ["local t = {} for i = 5,6 do t[#t + 1] = i end return { user = t }"] = { 5, 6 },
    ["local function pair() return 6,5 end return { user = { pair() } }"] = { 6, 5 },
    ["return { user = { a = (function() local b, c = 6,5 return c end)() } }"] = { a = 5 },
    ["local f, a, b = function() end, 6,5 return { user = { a, b } }"] = { 6, 5 },
  }) do
    it("is not seen in: " .. script, function()
      assert.same({ { user = user } }, { Tuning.parse(script) })
    end)
  end

  it("in a watched script leaves the last good tuning", function()
    local sim, reports = newSimulation()
    local file, hero = Scratch.new("return { walkSpeed = 6 }"), sim:spawn()
    hero:watchTuning(file.path)
    file:save("return {\n  jumpHeight = 2,\n  walkSpeed = 6,5,\n}")
    sim:advance(0)
    file:remove()
    assert.same({ { file.path .. ":3: " .. SLIP }, 1.1 }, { reports, hero.tuning.jumpHeight })
  end)

  it("is suspected where a table of tuning has a number without a key", function()
    local hero = newSimulation():spawn()
    Character.refuses(function()
      hero:setTuning({ dash = { speed = 6, 5 } })
    end, "dash.1: unknown key; is there a decimal comma before 5?")
  end)
end)
