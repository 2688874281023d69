local Sandbox = require("characterController.internal.reload.sandbox")

local TIME, MEMORY = "it runs too long; is there an endless loop%?", "it uses too much memory"

describe("the sandbox", function()
  it("returns what a script computes", function()
    local text = [[
      local list = {}
      for i = 1, 3 do table.insert(list, i * math.floor(2.5)) end
      return { list = list, again = list, text = ("a\0"):rep(2) .. (""):rep(1e15), half = 0.5, [true] = false }]]
    local wanted = { list = { 2, 4, 6 }, again = { 2, 4, 6 }, text = "a\0a\0", half = 0.5, [true] = false }
    assert.are.same(wanted, Sandbox.load(text, "t.lua"))
  end)

  it("has the library's own maths", function()
    for name, own in pairs(require("characterController.native").Math) do
      local text = ("local t, y = {}, 1.7 for i = 1, 999 do t[i] = math.%s(i / 1000, y) end return t"):format(name)
      for i, result in ipairs(assert(Sandbox.load(text, "t.lua"))) do
        assert(result == own(i / 1000, 1.7), name)
      end
    end
  end)

  it("keeps the meaning of ^, and leaves it alone in text and comments", function()
    local text = [==[
      local t = { 3 } -- 2 ^ "
      return { -2 ^ 2, 2 ^ -1, 2 ^ 3 ^ 2, 2 ^ -1 ^ 2, 2 * t[1]^2 + 1, (1 + 1) ^ --[[^]] (t[1]),
        "2" ^ "3", "^", [[a^b]] }]==]
    assert.are.same({ -4, 0.5, 512, 0.5, 19, 8, 8, "^", "a^b" }, Sandbox.load(text, "t.lua"))
  end)

  it("has nothing that reaches outside", function()
    local names = "io os require load loadstring dofile loadfile debug package collectgarbage coroutine pcall xpcall"
    for name in (names .. " getmetatable setmetatable rawset _G jit"):gmatch("%S+") do
      assert.are.same({ "nil" }, Sandbox.load(("return { type(%s) }"):format(name), "t.lua"), name)
    end
  end)

  it("keeps a script's changes from the host and from the next script", function()
    assert(Sandbox.load("math.pi, string.upper, table.concat, leak = 3, nil, nil, 1 return {}", "t.lua"))
    assert.are.same({ math.pi, "A" }, Sandbox.load("return { math.pi, ('a'):upper() }", "t.lua"))
    assert.matches("unknown name leak", select(2, Sandbox.load("return { leak }", "t.lua")))
    assert.are.equal("A", ("a"):upper())
    assert.is_nil(rawget(_G, "leak"))
  end)

  for title, case in pairs({
    ["a syntax error"] = { "return { a = = }", "unexpected symbol" },
    ["half a file"] = { "return { a = 1,", "unexpected symbol near '?<eof>" },
    ["a no-break space"] = {
      "return { a = 1\194\160}",
      ".*; is there a no%-break space, a curly quote or a long dash%?",
    },
    ["no table"] = { "return 4", "expected the script to return a table, got 4" },
    ["text without quotes"] = { "return { crouchMode = toggle }", "unknown name toggle; text needs straight quotes" },
    ["a power of nothing"] = { "return { ({}).a ^ 2 }", "attempt to perform arithmetic on a nil value" },
    ["a power that is no number"] = { "return { 2 ^ {} }", "attempt to perform arithmetic on a table value" },
    ["half a power"] = { "return { 2 ^ }", "unexpected symbol near '}'" },
    ["a sine of text"] = { "return { math.sin('x') }", "x: expected a number, got " },
    ["io"] = { "io.write('x')", "attempt to index .*global 'io'" },
    ["an endless loop"] = { "while true do end", TIME },
    ["endless tail calls"] = { "local function f() return f() end f()", TIME },
    ["a loop of slow calls"] = { "local s = ('x'):rep(1e6) while true do s:upper() end", TIME },
    ["a doubling string"] = { "local s = 'x' while true do s = s .. s end", MEMORY, luajitLine = 1 },
    ["string.rep"] = { "return { string.rep('x', 1e9) }", MEMORY },
    ["rep as a method"] = { "return { ('x'):rep(1e9) }", MEMORY },
    ["a growing table"] = { "local t = {} for i = 1, 1e9 do t[i] = i end", MEMORY, luajitLine = 1 },
    ["deep recursion"] = { "local function f() return 1 + f() end f()", jit and "stack overflow" or MEMORY },
    ["a pattern"] = { "local s = ('a'):rep(99) s:find(('a*'):rep(99) .. 'b')", "attempt to call .*'find'" },
    ["a bad argument to a wrapped function"] = { "table.insert({}, 5, 1)", "bad argument #2 .*out of bounds" },
    ["an insertion far before the list"] = { "table.insert({}, -2e9, 1)", "bad argument #2 .*out of bounds" },
    ["a removal past the list"] = { "table.remove({ 1 }, 5)", "bad argument #2 .*out of bounds" },
    ["an error that is a table"] = { "error({})", "raised an error whose value is a table" },
    ["an error without a position"] = { "error('no', 0)", "no$" },
    ["a function in the result"] = { "return { a = { f = type } }", "a%.f: expected plain data, got function" },
    ["a table as a key"] = { "return { [{}] = 1 }", "expected keys that are strings" },
    ["a cycle"] = { "local t = {} t.me = t return t", "me: the table contains itself" },
    ["deep nesting"] = { "local t = {} for _ = 1, 9999 do t = { t } end return t", ".*nested more than 32 deep" },
    ["a table that doubles"] = { "local t = {} for _ = 1, 30 do t = { t, t } end return t", ".*too much data" },
    ["one long string many times"] = {
      "local s, t = ('x'):rep(1e6), {} for i = 1, 9999 do t[i] = s end return t",
      "too much data",
    },
  }) do
    it("refuses " .. title .. " with the file and the line", function()
      local result, message = Sandbox.load("-- one\r\n\r\n" .. case[1], "t.lua")
      assert.is_nil(result)
      assert.matches("^t%.lua:" .. (jit and case.luajitLine or 3) .. ": " .. case[2], message)
    end)
  end

  it("refuses an empty file and bytecode", function()
    assert.are.same({ nil, "t:1: expected the script to return a table, got nil" }, { Sandbox.load("", "t") })
    local code = string.dump(load("return {}"))
    assert.are.same({ nil, "t:1: the script is compiled; only source text is loaded" }, { Sandbox.load(code, "t") })
  end)

  it("stops a text that takes quadratic time to compile", function()
    local _, message = Sandbox.load("local a return " .. ("a or "):rep(200000) .. "1", "t.lua")
    assert.matches("^t%.lua:1: " .. TIME, message)
  end)

  it("gives a long name whole", function()
    local name = ("folder/"):rep(20) .. "t.lua"
    assert.are.same({ nil, name .. ":2: no" }, { Sandbox.load("\nerror('no')", name) })
  end)

  it("leaves the host's debug hook alone", function()
    local function hook() end
    local before = { debug.gethook() }
    debug.sethook(hook, "l", 7)
    Sandbox.load("while true do end", "t.lua")
    local after = { debug.gethook() }
    debug.sethook(table.unpack(before, 1, 3))
    assert.are.same({ hook, "l", 7 }, after)
  end)
end)
