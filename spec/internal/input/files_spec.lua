local Shell = require("spec.fixtures.shell")
local Input = require("characterController.input")

local GOOD = [[
return {
  actions = {
    fire = {
      "key:f",
      "pad:x",
    },
    look = {
      { control = "mouse:motion", scale = 1 },
      { control = "pad:rightxy", scale = 2 },
      { control = "virtual:look", scale = 3 },
    },
    use = { "key:u" },
  },
}]]

describe("a watched map", function()
  local path, mapper, watch, failures

  local function save(text)
    Shell.write(path, text)
  end

  before_each(function()
    path, mapper, failures = os.tmpname(), Input.new({ maps = {} }), {}
    save(GOOD)
    watch = mapper:watchMap(path)
    mapper:on("reloadFailed", function(event)
      failures[#failures + 1] = event.message
    end)
    mapper:key("f", true)
  end)

  after_each(function()
    os.remove(path)
  end)

  it("keeps held controls and rebinds", function()
    mapper:rebind("use", "key:i")
    mapper:update(0)
    save("\239\187\191" .. GOOD:gsub("pad:x", "pad:y"):gsub("\n", "\r\n"))
    mapper:update(0)
    assert.same({ "fire" }, mapper:getActions("pad:y"))
    assert.same({ true, false }, { mapper:isDown("fire"), mapper:wasPressed("fire") })
    assert.same({ { control = "key:i" } }, mapper:getBindings("use"))
    assert.is_false(watch:poll())
  end)

  it("releases an action that it no longer has", function()
    local released
    mapper:on("released", function(event)
      released = event.action
    end)
    save((GOOD:gsub("fire", "zap")))
    assert.is_true(watch:poll())
    assert.same({ "fire", false }, { released, mapper:isDown("zap") })
  end)

  it("stays disabled, also under a new name", function()
    mapper:disableMap(path)
    save((GOOD:gsub("return {", 'return { name = "mine",')))
    assert.is_true(watch:poll())
    assert.same({ false, false }, { mapper:isMapEnabled("mine"), mapper:isDown("fire") })
  end)

  for _, case in ipairs({
    { '"pad:x"', '"pad:strat"', ':5: actions.fire[2]: unknown control "pad:strat"; did you mean "pad:start"?' },
    { "scale = 2", "scale = true", ":9: actions.look[2].scale: expected a number" },
    { "scale = 3", "scael = 3", ':10: actions.look[3]: unknown key "scael"; did you mean "scale"?' },
    { "actions", "action", ':2: top level: unknown key "action"; did you mean "actions"?' },
    { "use =", "use = =", ":12: unexpected symbol" },
    { "return", "while true do end return", ":1: it runs too long" },
  }) do
    it("keeps the last good version after " .. case[2], function()
      save((GOOD:gsub("key:f", "key:g"):gsub(case[1], case[2])))
      local reloaded, message = watch:poll()
      assert.is_nil(reloaded)
      assert.matches(path .. case[3], message, 1, true)
      assert.same({ message }, failures)
      assert.is_true(mapper:isDown("fire"))
    end)
  end

  it("reports a missing file, and raises if it is missing from the start", function()
    os.remove(path)
    mapper:update(0)
    assert.matches(path, failures[1], 1, true)
    assert.is_true(mapper:isDown("fire"))
    assert.error_matches(function()
      mapper:watchMap(path)
    end, path, 1, true)
  end)
end)

describe("several watched maps", function()
  local folder, remove, mapper, watches, reports

  local BUTTON, AXIS = 'fire = { "key:%s" }', 'fire = { type = "axis", { positive = "key:%s" } }'

  --- The action "fire", if the file has it, is bound to the key of the file's own name.
  local function save(name, actions, mapName)
    local text = ("return { name = %q, actions = { %s } }"):format(mapName or name, actions:format(name))
    Shell.write(folder .. "/" .. name, text)
  end

  local function watch(name, actions)
    save(name, actions)
    watches[name] = mapper:watchMap(folder .. "/" .. name)
  end

  local function note(event)
    reports[#reports + 1] = event.path:match("%w+$") .. " " .. event.name
  end

  local function update()
    reports = {}
    mapper:update(0)
    return reports
  end

  local AXES = { { positive = "key:a" }, { positive = "key:b" } }

  before_each(function()
    folder, remove = Shell.folder({})
    mapper, watches, reports = Input.new({ maps = {} }), {}, {}
    watch("a", BUTTON)
    watch("b", BUTTON)
    watch("c", "")
    mapper:on("reloaded", note)
    mapper:on("reloadFailed", note)
  end)
  after_each(function()
    remove()
  end)

  it("change an action's type together", function()
    save("a", AXIS)
    save("b", AXIS)
    assert.same({ "a reloaded", "b reloaded" }, update())
    assert.same(AXES, mapper:getBindings("fire"))
    assert.same({}, update())
  end)

  it("change together in one advance of a simulation, which reports each once", function()
    local cc = require("characterController")
    local sim, paths = cc.Simulation.new({ world = cc.World.new() }), {}
    mapper:attach(sim:spawn())
    sim:on("reloaded", function(event)
      paths[#paths + 1] = event.path
    end)
    save("a", AXIS)
    save("b", AXIS)
    sim:advance(0)
    sim:advance(0)
    assert.same({ folder .. "/a", folder .. "/b" }, paths)
    assert.same(AXES, mapper:getBindings("fire"))
  end)

  it("each tell their own poll, once", function()
    save("a", AXIS)
    save("b", AXIS)
    save("c", "use = 1")
    assert.same({ true, true }, { watches.b:poll(), (watches.a:poll()) })
    assert.matches("c:1: actions.use: expected a list of bindings, got 1", select(2, watches.c:poll()), 1, true)
    assert.same({ false, false, false }, { watches.a:poll(), watches.b:poll(), (watches.c:poll()) })
  end)

  it("hand a held control from one file to another without a release", function()
    save("a", 'use = { "key:u" }')
    update()
    mapper:key("u", true)
    save("a", "")
    save("b", 'use = { "key:u" }')
    update()
    assert.same({ true, false }, { mapper:isDown("use"), mapper:wasReleased("use") })
  end)

  it("swap names, and each stays enabled or disabled", function()
    mapper:disableMap("a")
    save("a", BUTTON, "b")
    save("b", BUTTON, "a")
    assert.same({ "a reloaded", "b reloaded" }, update())
    assert.same({ true, false }, { mapper:isMapEnabled("a"), mapper:isMapEnabled("b") })
    assert.same({ { control = "key:b" } }, mapper:getBindings("fire"))
  end)

  for fault, actions in pairs({ ["is broken"] = "= =", disagrees = 'fire = { type = "vector" }' }) do
    it("are not held up by one that " .. fault, function()
      save("a", AXIS)
      save("b", AXIS)
      save("c", actions)
      assert.same({ "a reloaded", "b reloaded", "c reloadFailed" }, update())
      assert.same(AXES, mapper:getBindings("fire"))
    end)
  end

  it("apply a good file among very many that disagree", function()
    for number = 1, 30 do
      watch("many" .. number, "")
      save("many" .. number, number < 30 and 'fire = { type = "axis" }' or 'use = { "key:u" }')
    end
    assert.same({ 30, "many29 reloadFailed", "many30 reloaded" }, { #update(), reports[29], reports[30] })
    assert.same({ "use" }, mapper:getActions("key:u"))
  end)

  it("take a refused file once another agrees with it, and do not repeat its refusal until then", function()
    save("a", AXIS)
    assert.same({ "a reloadFailed" }, update())
    save("c", "use = {}")
    assert.same({ "c reloaded" }, update())
    save("b", AXIS)
    assert.same({ "a reloaded", "b reloaded" }, update())
    assert.same(AXES, mapper:getBindings("fire"))
  end)

  it("report a refused file again when its reason is new", function()
    save("c", AXIS, "b")
    assert.same({ "c reloadFailed" }, update())
    save("b", BUTTON, "other")
    assert.same({ "b reloaded", "c reloadFailed" }, update())
  end)

  for how, drop in pairs({
    ["has since been broken"] = function()
      save("a", "= =")
    end,
    ["is no longer watched"] = function()
      watches.a:close()
    end,
  }) do
    it("forget the refused version of a file that " .. how, function()
      save("a", AXIS)
      update()
      drop()
      update()
      save("b", AXIS)
      assert.same({ "b reloadFailed" }, update())
      assert.same({ { control = "key:a" }, { control = "key:b" } }, mapper:getBindings("fire"))
    end)
  end
end)
