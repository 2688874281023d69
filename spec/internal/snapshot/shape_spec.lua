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

  it("lets data have other keys, and vouches for those that are plain", function()
    assert.same({ nil, true }, { Shape.problem({ { x = -9, own = { { 1, "a", [true] = false } } } }, POINTS, true) })
  end)

  local cycle = {}
  cycle.left, cycle.right = cycle, cycle
  for what, point in pairs({
    ["a function"] = { x = 1, own = { print } },
    ["a key that is a table"] = { x = 1, [{}] = 1 },
    ["a cycle"] = { x = 1, own = cycle },
    ["a metatable"] = setmetatable({ x = 1 }, {}),
    ["a metatable further in"] = { x = 1, own = setmetatable({}, {}) },
  }) do
    it("does not vouch for " .. what, function()
      assert.same({ nil, false }, { Shape.problem({ point }, POINTS, true) })
    end)
  end
end)
