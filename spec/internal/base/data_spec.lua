local Data = require("characterController.internal.base.data")

describe("the codec", function()
  it("writes fixed bytes, whatever the order of keys and the kind of a whole number", function()
    local bytes = "\6\2\2\2\3\3\5\1a\4\0\0\0\0\0\0\224\63\5\1b\3\216\4"
    assert.equal(bytes, Data.encode({ true, -2, b = 300, a = 0.5 }))
    assert.equal(bytes, Data.encode({ a = 0.5, b = 300.0, [2] = -2.0, [1] = true }))
    assert.equal("af63dc4c8601ec8c", Data.hash("a"))
  end)

  it("gives back every bit", function()
    local data = { 0.1, 5e-324, math.huge, 2 ^ 53, -2 ^ 63, "\0\255", [9] = {}, [true] = false }
    for i = 1, 300 do
      data["key" .. i] = { [i + 0.5] = i }
    end
    assert.same(data, Data.decode(Data.encode(data)))
    assert.equal(-math.huge, 1 / Data.decode(Data.encode(-0.0)))
  end)

  it("gives back integers #lua54", function()
    local limits = { math.mininteger, math.maxinteger }
    assert.same(limits, Data.decode(Data.encode(limits)))
    assert.equal("integer", math.type(Data.decode(Data.encode(3.0))))
    assert.equal("float", math.type(Data.decode(Data.encode(3.0, "value", true))))
  end)

  it("names the path of what is not plain data", function()
    local loop = {}
    loop.again = loop
    for message, value in pairs({
      ["value.a[2].f: expected plain data, got function"] = { a = { 1, { f = print } } },
      ["value.a: expected keys that are strings, numbers or booleans, got table"] = { a = { [{}] = 1 } },
      ["value[1]: expected plain data, got a table with a metatable"] = { setmetatable({}, {}) },
      ["again...: tables are nested more than 64 deep, or one contains itself"] = loop,
      ["value: too much data: the limit is 64 MiB"] = ("x"):rep(2 ^ 26),
    }) do
      assert.matches(message, select(2, pcall(Data.encode, value)), 1, true)
    end
  end)

  it("says what is wrong with bad bytes", function()
    for bytes, message in pairs({
      ["\5\9ab"] = "the data is cut short, at byte 2",
      ["\6\255\255\255\255\15\0"] = "the data is cut short",
      ["\1\1"] = "more follows the data",
      ["\9"] = "a value is of no known type",
      ["\6\0\2\2\2\2\2"] = "keys are repeated or out of order",
      ["\6\0\1\4\0\0\0\0\0\0\248\127\2"] = "a key is NaN",
      ["\6\0\1\0\2"] = "a table holds a nil",
      ["\3" .. ("\255"):rep(10)] = "a number has more than 64 bits",
      [("\6\1\0"):rep(1000)] = "nested more than 64 deep",
    }) do
      assert.matches(message, select(2, Data.decode(bytes)), 1, true)
    end
  end)

  it("gives a value or a message for every change of one byte, and a message for every cut", function()
    local bytes = Data.encode({ 1.5, "text", { x = -70000, [2.5] = { true } } })
    for i = 1, #bytes do
      assert.matches("cut short", select(2, Data.decode(bytes:sub(1, i - 1))))
      for byte = 0, 255 do
        local value, problem = Data.decode(bytes:sub(1, i - 1) .. string.char(byte) .. bytes:sub(i + 1))
        assert((value == nil) ~= (problem == nil))
      end
    end
  end)
end)
