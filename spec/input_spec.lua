local Input = require("characterController.input")

local function assertPair(x, y, actualX, actualY)
  assert.near(x, actualX, 1e-9)
  assert.near(y, actualY, 1e-9)
end

local function mapperOf(actions)
  return Input.new({ maps = { { name = "test", actions = actions } } })
end

describe("a mapper", function()
  local mapper, log

  before_each(function()
    mapper, log = Input.new(), {}
    for _, name in ipairs({ "pressed", "released" }) do
      mapper:on(name, function(event)
        log[#log + 1] = event.action == "crouch" and name or nil
      end)
    end
  end)

  it("ignores key repeat, and releases when both controls are up", function()
    mapper:key("c", true)
    mapper:key("c", true)
    mapper:padButton(0, "b", true)
    mapper:key("c", false)
    assert.same({ "pressed" }, log)
    mapper:padButton(0, "b", false)
    assert.same({ "pressed", "released" }, log)
  end)

  it("takes the names of SDL2 and of LÖVE", function()
    local spellings = { ["Left Shift"] = "lshift", ["Keypad Enter"] = "kpenter", W = "w", ["Left GUI"] = "lgui" }
    for sdl, love in pairs(spellings) do
      local other = mapperOf({ fire = { "key:" .. love } })
      other:key(sdl, true)
      assert.is_true(other:isDown("fire"), sdl)
    end
    mapper:padAxis(0, "righttrigger", 1)
    assert.is_true(mapper:isDown("ascend"))
    mapper:key("", true)
    mapper:key("unknown", true)
    assert.equal("gamepad", mapper:getLastDevice())
  end)

  it("keeps diagonals and doubled keys to length 1, and cancels opposites", function()
    mapper:key("w", true)
    mapper:key("d", true)
    assertPair(0.5 ^ 0.5, 0.5 ^ 0.5, mapper:getValue("move"))
    mapper:key("a", true)
    mapper:key("up", true)
    assertPair(0, 1, mapper:getValue("move"))
  end)

  it("rescales a stick past a radial dead zone", function()
    mapper:padAxis(0, "leftx", 0.19)
    assertPair(0, 0, mapper:getValue("move"))
    mapper:padAxis(0, "leftx", 0.168)
    mapper:padAxis(0, "lefty", -0.576)
    assertPair(0.14, 0.48, mapper:getValue("move"))
  end)

  it("inverts and scales", function()
    mapper = mapperOf({
      look = { { control = "mouse:motion", invert = "y", scale = { x = 2, y = 3 } } },
      lean = { type = "axis", { negative = "key:z", positive = "key:x", scale = 0.5, invert = true } },
    })
    mapper:mouseMotion(1, 1)
    mapper:key("z", true)
    mapper:update(1)
    assertPair(2, 3, mapper:getDelta("look"))
    assertPair(0.5, 0, mapper:getValue("lean"))
    mapper:update(1)
    assertPair(0, 0, mapper:getDelta("look"))
  end)

  it("presses once for a trigger that trembles at its threshold", function()
    mapper:rebind("crouch", "pad:triggerleft")
    for _, value in ipairs({ 0.45, 0.51, 0.49, 0.52, 0.1 }) do
      mapper:padAxis(0, "triggerleft", value)
    end
    assert.same({ "pressed", "released" }, log)
  end)

  it("shows a turn of the wheel as a tap, for one frame", function()
    mapper:rebind("crouch", "mouse:wheeldown")
    mapper:mouseWheel(0, -1)
    mapper:update(0.01)
    assert.same({ true, true }, { mapper:wasPressed("crouch"), mapper:wasReleased("crouch") })
    mapper:update(0.01)
    assert.same({ false, false }, { mapper:wasPressed("crouch"), mapper:isDown("crouch") })
  end)

  for _, case in ipairs({
    { "padRemoved", 7 },
    { "releaseAll" },
    { "disableMap", "default" },
    { "setPad", 8 },
    { "setScheme", "touch" },
    { "listen", "jump" },
  }) do
    it("holds nothing after " .. case[1], function()
      mapper:padButton(7, "b", true)
      mapper:padAxis(7, "leftx", 1)
      mapper[case[1]](mapper, case[2])
      assert.same({ "pressed", "released" }, log)
      assertPair(0, 0, mapper:getValue("move"))
    end)
  end

  it("keeps pads apart", function()
    mapper:padButton(1, "b", true)
    mapper:padButton(2, "b", true)
    mapper:padRemoved(1)
    assert.is_true(mapper:isDown("crouch"))
    mapper:setPad(3)
    mapper:padButton(4, "b", true)
    assert.is_false(mapper:isDown("crouch"))
  end)

  it("merges maps, and lets one replace bindings while it is enabled", function()
    mapper:addMap({ name = "more", actions = { crouch = { "key:v" } } })
    assert.equal(5, #mapper:getBindings("crouch"))
    mapper:addMap({ name = "only", enabled = false, actions = { crouch = { replace = true, "key:n" } } })
    assert.equal(5, #mapper:getBindings("crouch"))
    mapper:enableMap("only")
    assert.same({ { control = "key:n" } }, mapper:getBindings("crouch"))
    mapper:removeMap("only")
    assert.equal(5, #mapper:getBindings("crouch"))
  end)

  it("does not press a map's button with the key that enabled the map", function()
    mapper:addMap({ name = "menu", enabled = false, actions = { close = { "key:c" } } })
    mapper:on("pressed", function()
      mapper:enableMap("menu")
    end)
    mapper:key("c", true)
    mapper:key("c", true)
    mapper:key("w", true)
    assert.same({ true, false }, { mapper:isMapEnabled("menu"), mapper:isDown("close") })
    mapper:key("c", false)
    mapper:key("c", true)
    assert.is_true(mapper:isDown("close"))
  end)

  it("follows the device last used, but not drift", function()
    mapper:key("w", true)
    for _ = 1, 20 do
      mapper:padAxis(3, "leftx", 0.3)
      mapper:padAxis(3, "leftx", 0.1)
      mapper:mouseMotion(1, 0)
      mapper:mouseMotion(-1, 0)
    end
    assert.same({ "keyboardMouse", "keyboard" }, { mapper:getScheme(), mapper:getLastDevice() })
    mapper:padAxis(3, "leftx", 0.8)
    assert.same({ "gamepad", "gamepad", 3 }, { mapper:getScheme(), mapper:getLastDevice() })
  end)

  it("takes only the devices of a map's own scheme", function()
    mapper:addMap({ name = "odd", schemes = { padAndMouse = { "gamepad", "mouse" } } })
    mapper:setScheme("padAndMouse")
    mapper:key("c", true)
    mapper:padButton(0, "a", true)
    assert.same({ false, true }, { mapper:isDown("crouch"), mapper:isDown("jump") })
  end)

  it("follows three fingers at once, each in the area where it landed", function()
    mapper:setScreenSize(2000, 1000)
    mapper:touchPressed(1, 200, 800)
    mapper:touchPressed(2, 1200, 500)
    mapper:touchPressed(3, 1900, 900)
    mapper:touchMoved(1, 200, 750)
    mapper:touchMoved(2, 700, 500)
    mapper:update(1)
    assertPair(0, 0.5, mapper:getValue("move"))
    assertPair(-90, 0, mapper:getDelta("look"))
    assert.same({ true, "touch" }, { mapper:isDown("jump"), mapper:getScheme() })
    mapper:touchReleased(1)
    assert.same({ false, true }, { mapper:isDown("move"), mapper:isDown("jump") })
  end)

  it("takes virtual controls", function()
    mapper:virtualButton("run", true)
    mapper:virtualAxis("move", 3, 4)
    mapper:virtualMotion("look", 0, 0.1)
    mapper:update(1)
    assert.is_true(mapper:isDown("run"))
    assertPair(0.6, 0.8, mapper:getValue("move"))
    assertPair(0, 18, mapper:getDelta("look"))
  end)

  for message, call in pairs({
    ['actions.jump[2]: unknown control "key:spcae"; did you mean "key:space"?'] = { jump = { "key:j", "key:spcae" } },
    ['unknown control "space"; did you mean "key:space"?'] = { jump = { "space" } },
    ['actions.move[1]: unknown key "deadzone"; did you mean "deadZone"?'] = { move = { { deadzone = 0 } } },
    ["deadZone: expected a number from 0 to 0.99, got 1"] = { move = { { control = "pad:leftxy", deadZone = 1 } } },
    ["actions.move[1]: expected a stick"] = { move = { "key:w" } },
    ['actions.jump: expected a list of bindings, got "key:j"'] = { jump = "key:j" },
    ['actions.fire.type: unknown type "buton"; did you mean "button"?'] = { fire = { type = "buton" } },
    ["actions.jump: maps disagree on its type"] = { jump = { type = "axis" } },
  }) do
    it("refuses a map: " .. message, function()
      assert.error_matches(function()
        mapper:addMap({ name = "bad", actions = call })
      end, message, 1, true)
      assert.same(Input.new():getActions(), mapper:getActions())
    end)
  end

  for message, call in pairs({
    ["value: expected a number from -1.001 to 1.001, got 32767"] = { "padAxis", 0, "leftx", 32767 },
    ["down: expected a boolean, got nil"] = { "key", "w" },
    ["dx: expected a finite number, got nan"] = { "mouseMotion", 0 / 0, 0 },
    ['did you mean "pad:dpup"?'] = { "padButton", 0, "dpupp", true },
    ['action: unknown name "jmup"; did you mean "jump"?'] = { "isDown", "jmup" },
    ['did you mean "default"?'] = { "disableMap", "defalt" },
    ['part: "jump" is a button'] = { "rebind", "jump", "key:j", "up" },
  }) do
    it("refuses a call at the script's line: " .. message, function()
      local _, raised = pcall(function()
        mapper[call[1]](mapper, table.unpack(call, 2))
      end)
      assert.matches("input_spec.lua:%d+: .*" .. message:gsub("%p", "%%%0"), raised)
    end)
  end
end)
