local Shell = require("spec.fixtures.shell")
local Window = require("spec.fixtures.window")

local case = Window.caseRunner(it, pending)

local function mode(body)
  local text = [[return { name = "rising", actions = { "thrust" }, update = function(hero, dt) %s end, transitions = {
    { from = "grounded", priority = 1, when = function(hero) return hero.input:isDown("thrust") end } } }]]
  return text:format(body)
end

local function shows(picture, red, green, blue)
  return Window.share(picture, function(r, g, b)
    return math.abs(r - red) + math.abs(g - green) + math.abs(b - blue) < 12
  end) > 0
end

describe("the playground's window #lua54 #native", function()
  local window

  local function open(tuning)
    window = Window.new({ ["feel.lua"] = tuning or "return { jumpHeight = 0.5 }", ["mode.lua"] = mode("") })
    window:start("--tuning feel.lua --mode mode.lua")
  end

  local function jump()
    window:send("keydown space")
    local height = window:expect("rose (%S+) m\n")
    window:send("keyup space")
    window:expect("landed")
    return tonumber(height)
  end

  after_each(function()
    window = window and window:close()
  end)

  case("moves the character by keys and the mouse, respawns it, and quits", function()
    open()
    local start = window:status()
    window:send("keydown w")
    local moved = window:statusWhere("a metre's walk", function(now)
      return now.z < start.z - 1
    end)
    window:send("keyup w")
    assert.are.equal(start.x, moved.x)
    window:send("key r")
    window:statusWhere("the respawn", function(now)
      return now.z == start.z
    end)

    window:send("mousemove 240 135 click 1")
    window:statusWhere("a turn to the right", function(now)
      window:send("mousemove_relative 40 0")
      return now.yaw < -5
    end)
    window:send("key Escape key Escape")
    assert.are.equal(
      "0",
      window:waitUntil("the exit", function()
        return window:read("status"):match("%d+")
      end)
    )
  end)

  case("changes the jump when the tuning is saved, and shows a refusal while play goes on", function()
    open()
    assert.is_near(0.5, jump(), 0.02)
    window:save("feel.lua", "return { jumpHeight = 1.5 }")
    window:expect("loaded feel.lua")
    assert.is_near(1.5, jump(), 0.02)

    local usual = Window.redShare(window:photograph())
    window:save("feel.lua", "return { jumpheight = 3 }")
    window:expect("feel.lua:1: jumpheight: did you mean jumpHeight")
    assert.is_true(Window.redShare(window:photograph()) > usual + 0.03)
    assert.is_near(1.5, jump(), 0.02)

    window:save("feel.lua", "return { jumpHeight = 0.8 }")
    window:expect("loaded feel.lua")
    assert.is_near(usual, Window.redShare(window:photograph()), 0.01)
    window:send("key 2")
    window:expect("preset platformer")
    assert.is_near(require("characterController").Tuning.getPreset("platformer").jumpHeight, jump(), 0.03)
    window:send("key 0")
    window:expect("loaded feel.lua")
    assert.is_near(0.8, jump(), 0.02)
  end)

  case("draws the old and the new path after a save, until a respawn", function()
    local function paths()
      local picture = window:photograph()
      return { shows(picture, 77, 166, 255), shows(picture, 255, 230, 38) }
    end
    open()
    jump()
    assert.are.same({ false, false }, paths())
    window:save("feel.lua", "return { jumpHeight = 1.5 }")
    assert.is_true(tonumber((window:expect("reran %S+ s: up to (%S+) m apart"))) > 0.9)
    assert.are.same({ true, true }, paths())
    window:send("key r")
    assert.are.same({ false, false }, paths())
  end)

  case("records on a key, to a file that replays headless and in the window", function()
    open()
    window:send("key F9")
    window:expect("recording\n")
    jump()
    window:send("key F9")
    local file = window.folder .. "/" .. window:expect("saved (%S+%.rec)\n")
    assert.matches("jumped 1.*Every tick matches exactly", Shell.run(Window.DEV .. " replay " .. file).output)
    window:send("key F10")
    window:expect("jumped.-the replay matched")
    local first = window
    finally(function()
      first:close()
    end)
    window = Window.new({})
    window:start("--replay " .. file)
    window.seen = 0
    assert.is_near(0.5, tonumber((window:expect("rose (%S+) m\n.-the replay matched"))), 0.02)
  end)

  case("starts on a faulty tuning script, and takes it once it is mended", function()
    open("return {")
    assert.matches("feel.lua:1:", window:read("log"), 1, true)
    window:save("feel.lua", "return { jumpHeight = 0.7 }")
    window:expect("loaded feel.lua")
    assert.is_near(0.7, jump(), 0.02)
  end)

  case("shows a warning until a respawn", function()
    open()
    local usual = Window.redShare(window:photograph())
    window:save("mode.lua", (mode(""):gsub("grounded", "groundd")))
    window:expect('did you mean "grounded"')
    assert.is_true(Window.redShare(window:photograph()) > usual + 0.03)
    window:send("key r")
    assert.is_near(usual, Window.redShare(window:photograph()), 0.01)
  end)

  case("pauses, steps one tick, reloads a mode while paused, and outlives a mode that fails", function()
    open()
    window:send("key p")
    local pausedAt = tonumber((window:expect("(%d+) paused\n")))
    window:save("mode.lua", mode('require("characterController.movement.motion").shift(hero, 0, dt, 0)'))
    assert.are.equal(pausedAt, tonumber((window:expect("(%d+) loaded mode.lua"))))
    window:send("key n")
    assert.are.equal(
      pausedAt + 1,
      window:statusWhere("a step", function(now)
        return now.tick > pausedAt
      end).tick
    )

    window:send("key l key v key h key m key m key m key p key g")
    window:statusWhere("the new mode's rise", function(now)
      return now.mode == "rising" and now.y > 0.2
    end)
    window:save("mode.lua", mode('error("out of fuel")'))
    window:expect("mode.lua:1: out of fuel")
    local failed = window:status()
    assert.is_true(window:status().y > failed.y)
    assert.is_nil(window:read("log"):match("playground/[%w/]+%.lua:%d+:[^\n]*"))
  end)
end)

describe("./dev run with no display #lua54 #native", function()
  local folder, remove

  before_each(function()
    folder, remove = Shell.folder({
      ["climber.lua"] = "return { maxSlopeAngle = 70 }",
      ["broken.lua"] = "return { walkSpeed = -1 }",
      ["yard.obj"] = "v 91 7 91\nv 91 7 109\nv 109 7 109\nv 109 7 91\nf 1 2 3 4\n",
    })
  end)

  after_each(function()
    remove()
  end)

  local function run(arguments)
    return Shell.run(("cd %s && env -u DISPLAY -u WAYLAND_DISPLAY %s run %s"):format(folder, Window.DEV, arguments))
  end

  local function shoot(name, arguments)
    local result = run(("--size 320x180 --no-panel --screenshot %s %s"):format(name, arguments))
    assert.are.equal(0, result.status, result.errors)
    return folder .. "/" .. name, result.output
  end

  it("falls back to the walk, with its options", function()
    assert.matches("Over the kerb", run("").output, 1, true)
    assert.matches("stood on level, 0 degrees +at %(%S+ 14.00,", run("--headless yard.obj --scale 2").output)
  end)

  it("points to the headless replay", function()
    local result = run("--replay a.rec")
    assert.are_not.equal(0, result.status)
    assert.matches("--replay needs a window: ./dev replay FILE", result.errors, 1, true)
  end)

  it("falls back too when a display is named but no window opens", function()
    local result = Shell.run("DISPLAY=unused SDL_VIDEODRIVER=dummy " .. Window.DEV .. " run")
    assert.are.equal(0, result.status, result.errors)
    assert.matches("Over the kerb", result.output, 1, true)
  end)

  case("saves the same picture for the same frame, and another for another", function()
    local first, again, later = shoot("a.png", "--frames 40"), shoot("b.png", "--frames 40"), shoot("c.png", "")
    local width, height = Window.readPicture(first)
    assert.are.same({ 320, 180 }, { width, height })
    assert.are.equal(0, Shell.run(("cmp %s %s"):format(first, again)).status)
    assert.are.equal(1, Shell.run(("cmp %s %s"):format(first, later)).status)
  end)

  case("tints ground by the character's own slope limit", function()
    local view = "--frames 1 --station ramp60"
    assert.is_true(Window.redShare((shoot("steep.png", view))) > 0.01)
    assert.are.equal(0, Window.redShare((shoot("easy.png", view .. " --tuning climber.lua"))))
  end)

  case("draws the landing marker in the air only", function()
    local view = "--station gaps --size 960x540 --frames "
    assert.is_false(shows(shoot("ground.png", view .. 60), 77, 255, 115))
    assert.is_true(shows(shoot("air.png", view .. 135), 77, 255, 115))
  end)

  case("finds a place to stand in a level, and draws the character there", function()
    local path, log = shoot("level.png", "yard.obj --frames 20 --log")
    assert.matches("grounded at %S+ 7.00 ", log)
    local _, _, at = Window.readPicture(path)
    local red, _, blue = at(160, 99) -- The small of its back, under the pack.
    assert.is_true(red > 2 * blue)
  end)

  for arguments, message in pairs({
    ["--frames 0"] = "--frames: expected a whole number from 1 to",
    ["--screenshot a.png --size big"] = "--size: expected WIDTHxHEIGHT",
    ["--screenshot a.png --station poool"] = 'did you mean "pool"',
    ["--screenshot a.png --preset moon"] = "moon",
    ["--screenshot a.png --tuning absent.lua"] = "absent.lua: No such file",
    ["--screenshot a.png --tuning broken.lua"] = "broken.lua:1: walkSpeed",
    ["--screenshot a.png --replay absent.rec"] = "absent.rec: No such file",
    ["--screenshot a.png --replay yard.obj"] = "yard.obj: this is not a recording",
    ["--screenshot a.png absent.obj"] = "absent.obj",
    ["--screenshot absent/a.png --size 64x64"] = "absent/a.png: No such file",
  }) do
    case("refuses " .. arguments, function()
      local result = run(arguments)
      assert.are.equal(1, result.status)
      assert.matches(message, result.errors, 1, true)
    end)
  end
end)
