local Character = require("spec.fixtures.character")
local Expect = require("spec.fixtures.expect")
local Random = require("spec.fuzz.random")
local Recordings = require("spec.fixtures.recordings")

local SEEDS = tonumber(os.getenv("SOAK_SEEDS") or 2)

local function hex(bytes)
  return (bytes:gsub(".", function(byte)
    return ("%02x"):format(byte:byte())
  end))
end

local function withByte(bytes, place, value)
  return bytes:sub(1, place - 1) .. string.char(value) .. bytes:sub(place + 1)
end

--- The same with a check that fits, as a cheat would make it.
local function forged(bytes, place, ...)
  local body = bytes:sub(1, place - 1) .. string.char(...) .. bytes:sub(place + select("#", ...), -3)
  local check = #body
  for i = 1, #body do
    check = (check * 256 + body:byte(i)) % 65521
  end
  return body .. string.char(math.floor(check / 256), check % 256)
end

local function busy(actions)
  local sim, hero = Recordings.flat({ actions = actions })
  Recordings.run(sim, 3)
  hero.input:setWorldMove(0.5, -0.25)
  hero.input:setLook(-90.5, -30.25)
  for _, action in ipairs({ "jump", "jump", "ascend", actions and actions[1] }) do
    hero.input:release(action)
    hero.input:press(action)
  end
  return hero.input:capture()
end

describe("a command's bytes", function()
  it("are those of version 1", function()
    assert.equal("207878000000000000009556", hex(select(2, Recordings.flat()).input:capture()))
    assert.equal("2fb45abd7e551488b0050492", hex(busy()))
    assert.equal("2fb45abd7e551488b0057e3f00033b98", hex(busy({ "use", "fire", "aim" })))
  end)

  it("hold every move so that it rounds to itself, with a full one still full", function()
    local input = select(2, Recordings.flat()).input
    for degrees = 0, 359.9, 0.1 do
      local x, z = math.sin(math.rad(degrees)), math.cos(math.rad(degrees))
      input:setMove(x, z)
      local command, right, forward = input:capture(), input:getMove()
      Expect.near("the length", right * right + forward * forward, 1, 1e-15)
      Expect.atMost("the error", math.sqrt((right - x) ^ 2 + (forward - z) ^ 2), 0.01)
      assert(input:capture() == command)
    end
  end)
end)

describe("input:apply", function()
  local sim, hero, command, before

  before_each(function()
    sim, hero = Recordings.flat()
    command, before = busy(), sim:snapshot()
  end)

  local function refuses(bytes, message)
    Character.refuses(function()
      hero.input:apply(bytes)
    end, message)
    assert(sim:snapshot() == before, "the refused command has changed something")
  end

  it("refuses what is no command", function()
    refuses(nil, "command: expected a string from input:capture, got nil")
    refuses(12, "got 12")
    Character.refuses(function()
      hero.input.apply(command)
    end, "call its methods with a colon")
    refuses(hero:saveState(), "it is too long")
    refuses(sim:snapshot(), "it is too long")
    refuses(command .. "\0", "it is too long: expected 12 bytes from input:capture, got 13")
    refuses(("\0"):rep(12), "it is damaged, or has version 0")
    for size = 0, 11 do
      refuses(command:sub(1, size), "it is too short: expected 12 bytes from input:capture, got " .. size)
    end
  end)

  it("refuses every change of one byte", function()
    refuses(withByte(command, 4, 0), "it is damaged: the check does not match")
    for _, actions in ipairs({ false, { "fire" } }) do
      local input, good = select(2, Recordings.flat({ actions = actions or nil })).input, busy(actions or nil)
      for place = 1, #good do
        for value = 0, 255 do
          assert(pcall(input.apply, input, withByte(good, place, value)) == (value == good:byte(place)))
        end
      end
    end
  end)

  it("refuses another version", function()
    refuses(forged(command, 1, 64), "it has version 2 of the format, and this release reads version 1")
  end)

  it("refuses a command for other actions", function()
    refuses(busy({ "fire" }), "it was captured in a simulation with other actions")
    sim, hero = Recordings.flat({ actions = { "use" } })
    before = sim:snapshot()
    refuses(command, "other actions")
    refuses(busy({ "fire" }), "other actions")
  end)

  it("refuses more than a player can ask for, behind a good check", function()
    refuses(forged(command, 2, 240, 240), "a move that is longer than 1")
    refuses(forged(command, 2, 241, 120), "a move that is longer than 1")
    refuses(forged(command, 4, 253, 32), "a yaw of 360 degrees or more")
    refuses(forged(command, 6, 253, 36), "a pitch past 90 degrees")
    refuses(forged(command, 7, 3, 255), "more presses than a player can make")
  end)

  it("takes from any bytes only what a player could give", function()
    for seed = 1, SEEDS do
      local random, actions, taken = Random.new(seed), seed % 2 == 0 and { "aim", "fire", "use" } or nil, 0
      local other, player = Recordings.flat({ actions = actions })
      local input, bytes = player.state.input, busy(actions)
      for _ = 1, 600 do
        local tried, state = bytes, player:saveState()
        for _ = 1, random:integer(1, 4) do
          tried = forged(tried, random:integer(1, #tried - 2), random:integer(0, 255))
        end
        local applied, problem = pcall(player.input.apply, player.input, tried)
        if applied then
          bytes, taken = tried, taken + 1
          Expect.atMost("the move", input.right ^ 2 + input.forward ^ 2, 1 + 1e-15)
          assert(player.yaw >= 0 and player.yaw < 360 and math.abs(player.pitch) <= 90)
          for _, presses in pairs(input.queued) do
            assert(presses >= 1 and presses <= 4)
          end
          other:tick()
        else
          assert(problem:find("command: it", 1, true) and player:saveState() == state, problem)
        end
      end
      Expect.atLeast("the commands that were taken", taken, 100)
    end
  end)
end)
