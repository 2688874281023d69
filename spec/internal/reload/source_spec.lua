local Files = require("characterController.internal.base.files")
local Scratch = require("spec.fixtures.scratch")
local Source = require("characterController.internal.reload.source")

describe("a watch of a script's text", function()
  local file, watch
  before_each(function()
    file = Scratch.new("one")
    watch = Source.watch(file.path)
    assert.are.equal("one", watch:read())
  end)
  after_each(function()
    file:remove()
  end)

  it("sees quick saves of equal size, and no save that changes nothing", function()
    for _, text in ipairs({ "two", "six" }) do
      file:save(text)
      assert.are.equal(text, watch:read())
      file:save(text)
      assert.is_false(watch:read())
    end
  end)

  it("sees a save by rename, and a change far into a long file", function()
    local padding = (" "):rep(5000)
    for _, text in ipairs({ padding .. "a", padding .. "b" }) do
      assert(Files.replace(file.path, text))
      assert.are.equal(text, watch:read())
    end
  end)

  it("tells of a missing file once, and recovers", function()
    file:remove()
    assert.are.same({ nil, file.path .. ": No such file or directory" }, { watch:read() })
    assert.is_false(watch:read())
    file:save("one")
    assert.are.equal("one", watch:read())
  end)

  it("drops a BOM and carriage returns", function()
    file:save("\239\187\191a\r\nb\rc")
    assert.are.equal("a\nb\nc", watch:read())
  end)

  it("refuses a huge file, UTF-16 and a folder, each once", function()
    file:save(("x"):rep(2 ^ 21))
    assert.are.same({ nil, file.path .. ":1: the script is larger than 1 MiB" }, { watch:read() })
    file:save("\255\254r\0e\0")
    assert.are.same({ nil, file.path .. ":1: the script is UTF-16; save it as UTF-8" }, { watch:read() })
    assert.is_false(watch:read())
    assert.are.same({ nil, "spec: Is a directory" }, { Source.watch("spec"):read() })
  end)

  it("does nothing once closed", function()
    watch:close()
    file:save("two")
    assert.is_false(watch:read())
  end)
end)

describe("locating a key", function()
  local text = [==[
-- speed = 1
local note = "speed = \" 2" --[[
speed = 3 ]]
local t = {
  speed = 4,
  dash = {
    speed = 5, list = { { a = 1 }, { b = 2 } },
    time = note == "x" and 1 or 2,
  },
  ["fly"] = { ['speed'] = 6 },
  swim = make(),
}
t.climb.speed = 7 t.launch(t)
function t.launch(speed) end
local function absent() end
return t]==]

  for path, line in pairs({
    speed = 5,
    ["dash.speed"] = 7,
    ["dash.time"] = 8,
    ["fly.speed"] = 10,
    ["swim.drag"] = 11,
    ["climb.speed"] = 13,
    launch = 14,
    absent = 16,
  }) do
    it(("finds %s on line %d"):format(path, line), function()
      assert.are.equal(line, Source.lineOf(text, path))
    end)
  end
end)
