local Shell = require("spec.fixtures.shell")
local Window = require("spec.fixtures.window")

local ROOT = Shell.quote(require("lfs").currentdir())
local LEFT_Y, RIGHT_X, BUTTON_A = 1, 2, 0 -- SDL's numbers.

-- The example, with the probe after its last line and a window that software draws quickly.
local COPY = [[cp -r ROOT/examples/love game && cp ROOT/spec/fixtures/love_probe.lua game/ &&
  echo 'require("love_probe")' >>game/main.lua && sed -i 's/960, 540/480, 270/' game/conf.lua]]
local VENDOR = "cp -r ROOT/lua/characterController game/"
local NATIVE = "ROOT/build/luajit/lib/characterController"
local ALONE = "env -u LUA_PATH -u LUA_CPATH "

local case = jit and it or pending

describe("the first game of the LÖVE page", function()
  after_each(function()
    require("characterController").Files.setReader(nil)
  end)

  it("needs no other file, and draws a character that walks and jumps", function()
    local page = assert(io.open("docs/love.md"))
    local source = page:read("a"):match("\n(%-%- main%.lua\n.-)```")
    page:close()
    local held, drawn = {}, nil
    local love = { filesystem = { read = function() end }, keyboard = {}, graphics = { line = function() end } }
    function love.keyboard.isDown(key)
      return held[key]
    end
    function love.graphics.rectangle(_, x, y)
      drawn = { x = x, y = y }
    end
    local function play(frames)
      for _ = 1, frames do
        love.update(1 / 60)
      end
      love.draw()
      return drawn
    end
    assert(load(source, "@main.lua", "t", { love = love, require = require }))()

    local start = play(10)
    held.d = true
    love.keypressed("space")
    local leap = play(15)
    assert.is_true(leap.x > start.x + 5 and leap.y < start.y - 25)
    love.keyreleased("space")
    assert.is_near(start.y, play(60).y, 1)
  end)
end)

describe("the LÖVE example, under CC_PRESET=luajit, #native", function()
  local window

  local function open(command, ...)
    window = Window.new({})
    local steps = table.concat({ "cd " .. window.folder, COPY, ... }, " && "):gsub("ROOT", function()
      return ROOT
    end)
    local run = Shell.run(steps)
    assert(run.status == 0, run.errors)
    window:launch(("XDG_DATA_HOME=%s/data %s"):format(window.folder, command), "Character.controller")
    return window:status()
  end

  local function play()
    return open(Window.DEV .. " love game")
  end

  local function obey(command)
    window:save("command", command)
    window:expect("obeyed")
  end

  local function jump()
    window:send("keydown space")
    local height = window:expect("rose (%S+) m\n")
    window:send("keyup space")
    return tonumber(height)
  end

  local function walkFrom(start)
    local moved = window:statusWhere("a metre's walk", function(now)
      return now.z < start.z - 1
    end)
    assert.are.equal(start.x, moved.x)
  end

  local function waitForRest()
    window:statusWhere("a stop", function(now)
      return now.mode == "grounded" and now.z == window:status().z and now.z > -10
    end)
  end

  local function standsOnRaisedYard(folder)
    window:save(folder .. "yard.obj", "o Deck\nv -9 0.5 0\nv 0 0.5 15\nv 9 0.5 0\nf 1 2 3\n")
    window:expect("Reloaded yard.obj")
    window:statusWhere("a stand on the deck", function(now)
      return now.mode == "grounded" and math.abs(now.y - 0.5) < 0.02
    end)
  end

  after_each(function()
    window = window and window:close()
  end)

  case("jumps, walks, restarts, turns and quits by the keys and the mouse", function()
    local start = play()
    assert.is_near(1.4, jump(), 0.02)
    window:send("keydown w")
    walkFrom(start)
    window:send("keyup w key r")
    window:statusWhere("the restart", function(now)
      return now.z == start.z
    end)
    window:send("mousemove 240 135 click 1")
    window:statusWhere("a turn to the right", function(now)
      window:send("mousemove_relative 40 0")
      return now.yaw < -5
    end)
    window:send("key Escape key Escape")
    local status = window:waitUntil("the exit", function()
      return window:read("status"):match("%d+")
    end)
    assert.are.equal("0", status)
  end)

  case("jumps, walks and turns by a gamepad, and stops when it is unplugged", function()
    local start = play()
    obey("plug()")
    obey(("button(%d, 1)"):format(BUTTON_A))
    assert.is_near(1.4, tonumber((window:expect("rose (%S+) m\n"))), 0.02)
    obey(("axis(%d, -0.5)"):format(LEFT_Y))
    walkFrom(start)
    obey("unplug()")
    waitForRest()
    obey("plug()")
    obey(("axis(%d, 1)"):format(RIGHT_X))
    window:statusWhere("a turn to the right", function(now)
      return now.yaw < -5
    end)
  end)

  case("follows saves of its tuning and its level file, and plays on after a bad one", function()
    play()
    window:save("game/tuning.lua", "return { jumpHeight = 0.6 }")
    window:expect("Reloaded tuning.lua")
    window:save("game/tuning.lua", "return { jumpheight = 3 }")
    window:expect("tuning.lua:1: jumpheight: did you mean jumpHeight")
    assert.is_near(0.6, jump(), 0.02)
    standsOnRaisedYard("game/")
  end)

  case("draws the sky above, the hero in the middle and the grass below", function()
    play()
    obey("photograph()")
    local width, height, at = Window.readPicture(window.folder .. "/" .. window:expect("saved (%S+)\n"))
    local function strongest(x, y)
      local r, g, b = at(math.floor(x * width), math.floor(y * height))
      return r > math.max(g, b) and "red" or g > b and "green" or "blue"
    end
    assert.are.same({ "blue", "red", "green" }, { strongest(0.99, 0.01), strongest(0.5, 0.6), strongest(0.2, 0.95) })
  end)

  case("draws the ferry in step with its rider, between ticks", function()
    play()
    window:save("command", "ride()")
    local slip, travel = window:expect("slipped (%S+) m in (%S+) m\n")
    assert.is_true(tonumber(travel) > 0.1)
    assert.is_near(0, tonumber(slip), 1e-4)
  end)

  case("runs from a folder that holds the library", function()
    open(ALONE .. "love game", VENDOR, "cp -r " .. NATIVE .. " game/")
    assert.is_near(1.4, jump(), 0.02)
  end)

  case("runs from a .love file, and follows files in the save directory that hide its own", function()
    local saves = "data/love/character-controller/"
    open(Window.DEV .. " love game.love", "mkdir -p " .. saves, "cd game && zip -qr ../game.love . && rm -r ../game")
    assert.is_near(1.4, jump(), 0.02)
    window:save(saves .. "tuning.lua", "return { jumpHeight = 0.6 }")
    window:expect("Reloaded tuning.lua")
    assert.is_near(0.6, jump(), 0.02)
    standsOnRaisedYard(saves)
  end)
end)
