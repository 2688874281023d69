--- The mapper's methods that read and write text: map scripts, watched map files and stored rebinds.
local Check = require("characterController.internal.base.check")
local Controls = require("characterController.internal.input.controls")
local Data = require("characterController.internal.base.data")
local Fault = require("characterController.internal.input.fault")
local Map = require("characterController.internal.input.map")
local Sandbox = require("characterController.internal.reload.sandbox")
local Source = require("characterController.internal.reload.source")
local Watch = require("characterController.internal.reload.watch")
local locate = require("characterController.internal.reload.locate")
local spellNumber = require("characterController.internal.base.files").spellNumber

---@class InputMapper
local Files = {}

--- A pattern for a list's item, or for one of its keys, and which match after the list's start it is.
local function itemPattern(list, index, key)
  if key == nil and type(list[index]) == "string" then
    return "['\"]" .. list[index]:gsub("%p", "%%%0") .. "['\"]", 1
  elseif type(key) ~= "string" or not key:find("^%w+$") or list[index][key] == nil then
    return nil, 0
  end
  local count = 0
  for earlier = 1, index do
    count = count + (type(list[earlier]) == "table" and list[earlier][key] ~= nil and 1 or 0)
  end
  return "%f[%w]" .. key .. "%s*=", count
end

--- The line of a place. `locate` finds named keys; a binding is then looked for from the line of its list.
local function lineOf(source, data, place)
  local depth = 1
  while type(place[depth]) == "string" do
    data = type(data) == "table" and data[place[depth]]
    depth = depth + 1
  end
  local line = locate(source, table.concat(place, ".", 1, depth - 1))
  if type(place[depth]) ~= "number" or type(data) ~= "table" then
    return line
  end
  local pattern, count = itemPattern(data, place[depth], place[depth + 1])
  if not pattern then
    return line
  end
  local number = 0
  for text in (source .. "\n"):gmatch("([^\n]*)\n") do
    number = number + 1
    count = count - (number >= line and select(2, text:gsub(pattern, "")) or 0)
    if count <= 0 then
      return number
    end
  end
  return line
end

--- Hands a script's table to `apply`, and words a fault with the name and the line.
local function run(text, name, apply)
  local data, problem = Sandbox.load(Check.type("text", text, "string"), Check.type("name", name, "string"))
  if not data then
    return nil, problem
  end
  local result, message, place = Fault.try(apply, data)
  if message then
    return nil, ("%s:%d: %s"):format(name, lineOf(Source.clean(text, name), data, place), message)
  end
  return result
end

local function loadMap(router, text, name, oldName)
  return run(text, name, function(data)
    local map = Map.parse(data, name)
    router:putMap(map, oldName or map.name)
    return map.name
  end)
end

--- As `addMap`, from a script's text. A refused text changes nothing.
---@param text string
---@param name string For messages, and the map's name if it has none.
---@return string? mapName
---@return string? message
function Files:loadMap(text, name)
  local mapName, message = loadMap(self.router, text, name)
  self.router:deliver()
  return mapName, message
end

local function report(mapper, path, reloaded, message)
  local character = mapper.router.driver.character
  if character then
    character.sim:report(reloaded and "reloaded" or "reloadFailed", { path = path, message = message })
  end
  mapper.router:emit({ name = reloaded and "reloaded" or "reloadFailed", path = path, message = message })
  if message and not character and not mapper.router.listeners.reloadFailed[1] and io then
    io.stderr:write(message, "\n")
  end
  mapper.router:deliver()
end

--- Adds the map in a file and reloads it whenever it is saved. It raises an error if the first load fails.
---@param path string
---@return Watch
function Files:watchMap(path)
  local mapName
  local watch = Watch.new(path, function(text)
    local loaded, message = loadMap(self.router, text, path, mapName)
    mapName = loaded or mapName
    return loaded and true, message
  end)
  local loaded, problem = watch:poll()
  if not loaded then
    Check.fail(problem or path)
  end

  function watch.poll()
    local reloaded, message = Watch.poll(watch)
    if reloaded ~= false then
      report(self, path, reloaded, message)
    end
    return reloaded, message
  end
  function watch.close()
    Watch.close(watch)
    local character = self.router.driver.character
    self.watches = Data.without(self.watches, watch)
    if character then
      character.sim.watches = Data.without(character.sim.watches, watch)
    end
  end

  table.insert(self.watches, watch)
  if self.router.driver.character then
    table.insert(self.router.driver.character.sim.watches, watch)
  end
  self.router:deliver()
  return watch
end

local REBINDS_VERSION = 1

local function spellValue(value)
  if type(value) == "table" then
    local fields = {}
    for index, key in ipairs(Fault.names({}, value)) do
      fields[index] = key .. " = " .. spellValue(value[key])
    end
    return "{ " .. table.concat(fields, ", ") .. " }"
  elseif type(value) == "number" then
    return spellNumber(value)
  end
  return type(value) == "string" and ("%q"):format(value) or tostring(value)
end

---@param rebinds InputRebinds
---@return string
local function formatRebinds(rebinds)
  local lines = { "return {", ("  version = %d,"):format(REBINDS_VERSION), "  actions = {" }
  for _, name in ipairs(Fault.names({}, rebinds)) do
    local rebind = rebinds[name]
    lines[#lines + 1] = ("    [%q] = {\n      type = %q,"):format(name, rebind.type)
    for _, scheme in ipairs(Fault.names({}, rebind.schemes)) do
      local bindings = {}
      for index, binding in ipairs(rebind.schemes[scheme]) do
        bindings[index] = spellValue(binding.data)
      end
      lines[#lines + 1] = ("      %s = { %s },"):format(scheme, table.concat(bindings, ", "))
    end
    lines[#lines + 1] = "    },"
  end
  return table.concat(lines, "\n") .. "\n  },\n}\n"
end

--- Raises a fault unless every binding is for this scheme.
local function parseScheme(place, list, actionType, scheme)
  local bindings = Map.parseBindings(place, list, actionType)
  for index, binding in ipairs(bindings) do
    if binding.scheme ~= scheme then
      Fault.raise(Fault.at(place, index), ("expected a %s control, got a %s one"):format(scheme, binding.scheme))
    end
  end
  return bindings
end

local function parseAction(place, data)
  Fault.keys(place, data, { type = true, keyboardMouse = true, gamepad = true, touch = true })
  Fault.choice(Fault.at(place, "type"), "type", data.type, Map.parts)
  local schemes = {}
  for scheme in pairs(Controls.schemes) do
    if data[scheme] ~= nil then
      schemes[scheme] = parseScheme(Fault.at(place, scheme), data[scheme], data.type, scheme)
    end
  end
  return { type = data.type, schemes = schemes }
end

--- Reads the table that the stored text returns, or raises a fault.
---@param data table
---@return InputRebinds
local function parseRebinds(data)
  Fault.expect(
    data.version == REBINDS_VERSION,
    { "version" },
    ("%d, which this release reads"):format(REBINDS_VERSION),
    data.version
  )
  Fault.keys({}, data, { version = true, actions = true })
  local rebinds = {}
  for _, name in ipairs(Fault.names({ "actions" }, data.actions)) do
    rebinds[name] = parseAction({ "actions", name }, data.actions[name])
  end
  return rebinds
end

--- The run-time rebinds as text that `importBindings` reads, in this release or a later one.
---@return string
function Files:exportBindings()
  return formatRebinds(self.router.rebinds)
end

--- Replaces all run-time rebinds by those in a text from `exportBindings`. A refused text changes nothing.
---@param text string
---@param name? string For messages.
---@return true? imported
---@return string? message
function Files:importBindings(text, name)
  local imported, message = run(text, name or "bindings", function(data)
    return self.router:configure(nil, parseRebinds(data))
  end)
  self.router:deliver()
  return imported, message
end

return Files
