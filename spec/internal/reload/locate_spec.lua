local Source = require("characterController.internal.reload.source")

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
t.climb.speed = 7
return t]==]

  for path, line in pairs({
    speed = 5,
    ["dash.speed"] = 7,
    ["dash.time"] = 8,
    ["fly.speed"] = 10,
    ["swim.drag"] = 11,
    ["climb.speed"] = 13,
    absent = 14,
  }) do
    it(("finds %s on line %d"):format(path, line), function()
      assert.are.equal(line, Source.lineOf(text, path))
    end)
  end
end)
