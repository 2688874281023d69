local Shape = require("characterController.internal.snapshot.shape")

-- Longer than any string of which Lua 5.4 keeps a single copy.
local function longName()
  return ("n"):rep(99)
end

local POINT = { { x = 9 }, { tag = "string", [longName()] = "boolean" }, false, false }
local POINTS = { false, false, "number", POINT }

describe("a shape", function()
  for message, value in pairs({
    [": expected a table, got 4"] = 4,
    [".2.x: expected a number from -9 to 9, got 10"] = { { x = 1 }, { x = 10 } },
    ['.1.x: expected a number from -9 to 9, got "1"'] = { { x = "1" } },
    [".1.x: expected a number from -9 to 9, got nan"] = { { x = 0 / 0 } },
    [".1.x: expected a number from -9 to 9, got nil"] = { { tag = "a" } },
    [".1.tag: expected a string, got true"] = { { x = 1, tag = true } },
    [".1." .. longName() .. ": expected a boolean, got 1"] = { { x = 1, [longName()] = 1 } },
    ['.a: expected a number, got "a"'] = { a = { x = 1 } },
  }) do
    it("says " .. message:sub(1, 60), function()
      assert.equal(message, Shape.problem(value, POINTS))
    end)
  end

  it("lets data have other keys", function()
    assert.is_nil(Shape.problem({ { x = -9, own = { print } } }, POINTS))
  end)

  it("reads no field through a metatable", function()
    assert.matches("^.1.x: .* got nil", Shape.problem({ setmetatable({}, { __index = { x = 1 } }) }, POINTS))
  end)

  it("holds a table that is both a record and a map to both", function()
    local both = { { x = 1 }, false, "string", 9 }
    assert.is_nil(Shape.problem({ x = 1, y = 9 }, both))
    assert.matches("^.x: ", Shape.problem({ x = 2, y = 9 }, both))
    assert.matches("^.y: ", Shape.problem({ x = 1, y = 10 }, both))
  end)

  it("keeps nothing of the data that it was given", function()
    local held = setmetatable({}, { __mode = "k" })
    for x = 9, 10 do
      local points = { { x = x } }
      held[points] = Shape.problem(points, POINTS) or "fits"
    end
    collectgarbage()
    assert.same({}, held)
  end)
end)
