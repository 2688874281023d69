local cc = require("characterController")

local Math = cc.Math

describe("characterController.math", function()
  it("is cc.Math, and leaves Lua's own alone", function()
    assert.equal(require("characterController.math"), Math)
    for name in pairs(require("characterController.native").Math) do
      assert.is_function(Math[name])
      assert.not_equal(rawget(math, name), Math[name])
    end
  end)

  it("agrees with Lua's own but for the last bits", function()
    local atan2 = rawget(math, "atan2") or math.atan
    for i = 1, 99 do
      local x, y = i / 100, i / 7 - 5
      for _, name in ipairs({ "sin", "cos", "tan", "asin", "acos", "atan", "exp", "log" }) do
        assert.near(math[name](x), Math[name](x), 2e-15, name)
      end
      assert.near(atan2(y, -x), Math.atan2(y, -x), 2e-15)
      assert.equal(Math.atan2(y, -x), Math.atan(y, -x))
      assert.near(1, Math.pow(x, y) / x ^ y, 2e-15)
      assert.near(math.log(x) / math.log(3), Math.log(x, 3), 2e-15)
      assert.near(Math.length(x, y), Math.hypot(x, y), 4e-15)
    end
  end)

  it("is exact where a number can hold the result", function()
    assert.same(
      { 1024, 3, 5, 7, 9 },
      { Math.pow(2, 10), Math.log(1000, 10), Math.hypot(3, 4), Math.length(2, 3, 6), Math.square(-3) }
    )
    for power = -22, 22 do
      assert.equal(tonumber("1e" .. power), Math.pow(10, power))
    end
  end)

  it("squares a large whole number without wrapping round", function()
    assert.same({ 1e20, 5e10 }, { Math.square(10000000000), Math.length(30000000000, 40000000000) })
  end)

  it("can stand in for `math`", function()
    for name in ("abs ceil deg floor fmod huge max min modf pi rad sqrt"):gmatch("%S+") do
      assert.equal(math[name], Math[name], name)
    end
  end)

  it("stays in LuaJIT's interpreter on Arm, whose compiler fuses, and only there", function()
    local realJit, realNoJit = package.loaded.jit, require("characterController.noJit")
    finally(function()
      package.loaded.jit, package.loaded["characterController.noJit"] = realJit, realNoJit
    end)
    local function isInterpreted(arch)
      local called = false
      package.loaded.jit = { arch = arch }
      package.loaded["characterController.noJit"] = function()
        called = true
      end
      dofile("lua/characterController/math.lua")
      return called
    end
    assert.same({ true, false }, { isInterpreted("arm64"), isInterpreted("x64") })
  end)

  it("takes its arguments as Lua's own does", function()
    assert.same({ 0, 0, 8 }, { Math.log(1, nil), Math.atan(0, nil), Math.pow("2", 3) })
    assert.error_matches(function()
      Math.pow(2)
    end, "y: expected a number, got nil")
    assert.error_matches(function()
      Math.sin({})
    end, "x: expected a number, got table")
  end)

  it("refuses a third part for hypot, which it would leave out of the length", function()
    assert.error_matches(function()
      Math.hypot(1, 2, 2)
    end, "z: expected no third part, got 2")
  end)
end)
