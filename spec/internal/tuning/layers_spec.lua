local Character = require("spec.fixtures.character")
local Layers = require("characterController.internal.tuning.layers")
local Schema = require("characterController.internal.tuning.schema")
local UNSET = require("characterController.internal.tuning.values").UNSET

local schema = Schema.new({
  {
    name = "gliding",
    tuning = {
      glide = {
        type = "table",
        fields = {
          sink = { type = "number", default = 2, min = 0 },
          steer = { type = "boolean", default = true },
          style = { type = "choice", choices = { "flat", "dive" } },
          wind = { type = "vector" },
        },
      },
    },
  },
})

local function resolve(spawn, file, set)
  return Layers.resolve(schema, { spawn = spawn, file = file, set = set })
end

describe("tuning layers", function()
  it("let each layer override those below it", function()
    local settings = resolve({ walkSpeed = 1, airJumps = 1, friction = 1 }, { walkSpeed = 2, airJumps = 2 }, {
      walkSpeed = 0,
    })
    assert.are.same({ 0, 2, 1, 1.8 }, { settings.walkSpeed, settings.airJumps, settings.friction, settings.height })
  end)

  it("keep only the highest of jumpHeight and jumpSpeed", function()
    local function jump(...)
      local settings = resolve(...)
      return { settings.jumpHeight, settings.jumpSpeed }
    end
    assert.are.same({ nil, 0 }, jump({ jumpHeight = 2 }, { jumpSpeed = 0 }))
    assert.are.same({ 2 }, jump({ jumpSpeed = 5 }, { jumpHeight = 2 }))
    assert.are.same({ 1.1 }, jump({ jumpSpeed = 5 }, { jumpSpeed = false }))
    assert.are.same({ jumpHeight = 2 }, Layers.merge(schema, { jumpSpeed = 5 }, { jumpHeight = 2 }))
  end)

  it("switch an ability on with its defaults, merge it by key, and switch it off with false", function()
    assert.is_nil(resolve().glide)
    assert.are.same({ sink = 2, steer = true, style = "flat" }, resolve({ glide = {} }).glide)
    local merged = resolve({ glide = { sink = 1 } }, { glide = { steer = false } })
    assert.are.same({ sink = 1, steer = false, style = "flat" }, merged.glide)
    assert.is_nil(resolve({ glide = {} }, { glide = false }).glide)
  end)

  it("clear an own gravity with false, and take a value back with unset", function()
    assert.is_nil(resolve({ gravity = 9 }, { gravity = false }).gravity)
    local layer = { walkSpeed = 1, glide = { sink = 1 }, user = { a = 1 } }
    local changes = { walkSpeed = UNSET, glide = { sink = UNSET }, user = { a = UNSET } }
    assert.are.same({ glide = {}, user = {} }, Layers.merge(schema, layer, changes))
    assert.are.equal(1, layer.glide.sink)
  end)

  it("merge user by key, and replace its lists", function()
    local settings = resolve(
      { user = { a = { b = 1 }, list = { 1, 2 } } },
      { user = { a = { c = false }, list = { 3 } } }
    )
    assert.are.same({ a = { b = 1, c = false }, list = { 3 } }, settings.user)
  end)

  it("copy a host's vector", function()
    local vector = setmetatable({}, { __index = { x = 0, y = -9, z = 1, length = print } })
    assert.are.same({ gravity = { x = 0, y = -9, z = 1 } }, Layers.merge(schema, nil, { gravity = vector }))
  end)

  it("share equal settings, behind a view that is read-only all the way down", function()
    local settings, view = resolve({ user = { list = { 1, 2 } } })
    collectgarbage()
    local again, sameView = resolve(nil, { user = { list = { 1, 2 } } })
    assert.is_true(rawequal(settings, again) and rawequal(view, sameView))
    assert.are.equal("1", resolve({ user = { list = { "1", 2 } } }).user.list[1])
    assert.are.equal(jit and 0 or 2, #view.user.list) -- LuaJIT has no __len for tables.
    assert.error_matches(function()
      view.user.list[1] = 5
    end, "read%-only: use setTuning")
    assert.are.same(settings, (resolve(Layers.merge(schema, nil, view))))
  end)

  it("apply the rules between keys to the whole", function()
    assert.truthy(resolve({ radius = 0.1 }, { height = 0.2 }))
    assert.truthy(resolve({ radius = 0.9 }))
    local short = "height: height (0.5) must be at least twice radius (0.3)"
    assert.are.same({ nil, short, "height" }, { resolve({ radius = 0.3 }, { height = 0.5 }) })
    local thin = "radius: skinWidth (0.01) must be less than radius (0.01)"
    assert.are.same({ nil, thin, "radius" }, { resolve({ radius = 0.01 }) })
  end)

  for message, changes in pairs({
    ["walkspeed: did you mean walkSpeed? (unknown key)"] = { walkspeed = 1 },
    ["glide.snik: did you mean sink? (unknown key)"] = { glide = { snik = 1 } },
    ["1: unknown key"] = { 5 },
    ["walkSpeed: expected a number from 0 to 1000, got -1"] = { walkSpeed = -1 },
    ["walkSpeed: expected a number from 0 to 1000, got nan"] = { walkSpeed = 0 / 0 },
    ['walkSpeed: expected a number from 0 to 1000, got "4"'] = { walkSpeed = "4" },
    ["walkSpeed: expected a number from 0 to 1000, got false"] = { walkSpeed = false },
    ["airJumps: expected an integer from 0 to 1000, got 1.5"] = { airJumps = 1.5 },
    ['crouchMode: expected one of "hold", "toggle", got "Hold"'] = { crouchMode = "Hold" },
    ["gravity: expected a number or a vector, got true"] = { gravity = true },
    ["gravity.z: expected a number from -1000 to 1000, got nil"] = { gravity = { x = 0, y = 1 } },
    ["glide: expected a table, or false to switch it off, got true"] = { glide = true },
    ["glide.steer: expected a boolean, got 1"] = { glide = { steer = 1 } },
    ["user.f: expected plain data, got function"] = { user = { f = print } },
    ["jumpSpeed: give jumpHeight or jumpSpeed, not both"] = { jumpHeight = 1, jumpSpeed = 1 },
  }) do
    it("refuse with: " .. message, function()
      assert.are.same({ nil, "t: " .. message, message:match("^[^:]+") }, { Layers.merge(schema, nil, changes, "t") })
    end)
  end
end)

describe("a schema", function()
  for message, tuning in pairs({
    ["tuning.height: already declared by the core"] = { height = { type = "number" } },
    ['tuning.a.type: unknown name "nubmer"; did you mean "number"?'] = { a = { type = "nubmer" } },
    ['tuning.a: unknown key "defualt"; did you mean "default"?'] = { a = { type = "number", defualt = 1 } },
    ["tuning.a.default: expected a number of 2 or more, got 1"] = { a = { type = "number", default = 1, min = 2 } },
    ["tuning.a.choices: expected a list of one or more strings, got nil"] = { a = { type = "choice" } },
    ["tuning.a.fields: expected a table, got nil"] = { a = { type = "table" } },
  }) do
    it("refuses with: " .. message, function()
      assert.has_error(function()
        Schema.new({ { name = "m", tuning = tuning } })
      end, 'mode "m": ' .. message)
    end)
  end
end)

describe("a set of ids in ignore", function()
  local function ignoredAfter(changes)
    local hero, ids = Character.among({}, { tuning = { ignore = { parcel = true, cloud = true } } }), {}
    hero:setTuning({ ignore = changes })
    for id, ignored in pairs(hero.settings.ignore) do
      ids[id] = ignored or nil
    end
    return ids
  end

  it("replaces the one beneath", function()
    assert.same({ door = true }, ignoredAfter({ door = true }))
  end)

  it("edits that one instead when it has a false", function()
    assert.same({ parcel = true, door = true }, ignoredAfter({ cloud = false, door = true }))
  end)
end)
