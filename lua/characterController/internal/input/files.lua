--- The mapper's methods that read and write text: map scripts, watched map files and stored rebinds.
require("characterController.noJit")()

local Check = require("characterController.internal.base.check")
local Controls = require("characterController.internal.input.controls")
local Data = require("characterController.internal.base.data")
local Fault = require("characterController.internal.input.fault")
local Map = require("characterController.internal.input.map")
local Sandbox = require("characterController.internal.reload.sandbox")
local Source = require("characterController.internal.reload.source")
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

--- The line of a place. `Source.lineOf` finds named keys; a binding is then looked for from the line of its list.
local function lineOf(source, data, place)
  local depth = 1
  while type(place[depth]) == "string" do
    data = type(data) == "table" and data[place[depth]]
    depth = depth + 1
  end
  local line = Source.lineOf(source, table.concat(place, ".", 1, depth - 1))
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

---@alias InputScript { text: string, name: string, data: table }

---@return InputScript?
---@return string? message
local function runScript(text, name)
  local data, problem = Sandbox.load(Check.type("text", text, "string"), Check.type("name", name, "string"))
  return data and { text = text, name = name, data = data }, problem
end

--- As `Fault.try`, but it words a fault with the script's name and the line.
---@param script InputScript
---@param action function
local function tryFor(script, action, ...)
  local result, message, place = Fault.try(action, ...)
  if message then
    local line = lineOf(Source.clean(script.text, script.name), script.data, place)
    return nil, ("%s:%d: %s"):format(script.name, line, message)
  end
  return result
end

--- A map that is valid by itself. Whether it agrees with the mapper's others is still to be seen.
---@alias MapChange { map: table, oldName: string, script: InputScript }

---@param text string
---@param name string
---@param oldName? string The map that it replaces; by default the one with its own name.
---@return MapChange?
---@return string? message
local function parseChange(text, name, oldName)
  local script, message = runScript(text, name)
  if not script then
    return nil, message
  end
  local map, fault = tryFor(script, Map.parse, script.data, name)
  return map and { map = map, oldName = oldName or map.name, script = script }, fault
end

---@param router InputRouter
---@param change MapChange
---@return true? applied
---@return string? message
local function applyAlone(router, change)
  return tryFor(change.script, router.putMaps, router, { change })
end

---@return string? mapName
---@return string? message
local function loadMap(router, text, name)
  local change, message = parseChange(text, name)
  if not change then
    return nil, message
  end
  local applied, fault = applyAlone(router, change)
  return applied and change.map.name, fault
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

---@class MapFile
---@field watch Watch
---@field mapName string Of the version in force.
---@field waiting? MapChange The version on disk, while the other maps disagree with it.
---@field refusal? string Why the version on disk was last refused.
---@field outcome? true|string What the watch's next poll gives: true for a reload, or the refusal.

-- Enough for every choice among eight files. It bounds the frame in which many more change and disagree.
local MOST_CHOICES = 255

--- Whether the file has changed. If so, it now has a waiting map or a refusal.
---@param file MapFile
---@return boolean
local function readChange(file)
  local text, message = file.watch:read()
  if text == false then
    return false
  end
  file.waiting, file.refusal = nil, message
  if text then
    file.waiting, file.refusal = parseChange(text, file.watch.path, file.mapName)
  end
  return true
end

--- Applies, in one step, the most changes that agree, so that one wrong file holds up no others.
---@param router InputRouter
---@param changes MapChange[]
---@return table<MapChange, true> applied
local function applyMost(router, changes)
  local chosen, tries = {}, 0
  local function choose(count, from)
    if count == 0 then
      tries = tries + 1
      return Fault.try(router.putMaps, router, chosen)
    end
    for index = from, #changes - count + 1 do
      chosen[#chosen + 1] = changes[index]
      if tries < MOST_CHOICES and choose(count - 1, index + 1) then
        return true
      end
      chosen[#chosen] = nil
    end
  end
  for count = #changes, 1, -1 do
    if choose(count, 1) then
      break
    end
  end
  return Data.set(chosen)
end

--- Queues the news of a reload, or of a refusal with its message.
---@param router InputRouter
---@param path string
---@param message? string
local function report(router, path, message)
  local name, character = message and "reloadFailed" or "reloaded", router.driver.character
  if character then
    table.insert(router.queue, function()
      character.sim:report(name, { path = path, message = message })
    end)
  elseif message and not router.listeners.reloadFailed[1] and io then
    io.stderr:write(message, "\n")
  end
  router:emit({ name = name, path = path, message = message })
end

--- Reloads a file that has changed, with the mapper's others that have changed too or were refused before.
---@param mapper InputMapper
---@param first MapFile
local function reloadFiles(mapper, first)
  local router, changed, changes = mapper.router, {}, {}
  for _, file in ipairs(mapper.mapFiles) do
    changed[file] = file == first or readChange(file)
    changes[#changes + 1] = file.waiting
  end
  local applied = applyMost(router, changes)
  for _, file in ipairs(mapper.mapFiles) do
    local change, refusal = file.waiting, file.refusal
    if change then
      refusal = not applied[change] and select(2, applyAlone(router, change)) or nil
      if not refusal then
        file.mapName, file.waiting = change.map.name, nil
      end
    end
    if changed[file] or refusal ~= file.refusal then
      file.refusal, file.outcome = refusal, refusal or true
      report(router, file.watch.path, refusal)
    end
  end
end

--- Adds the map in a file and reloads it whenever it is saved. It raises an error if the first load fails.
---@param path string
---@return Watch
function Files:watchMap(path)
  local watch = Source.watch(path)
  local text, problem = watch:read()
  local file = { watch = watch }
  if text then
    file.mapName, problem = loadMap(self.router, text, path)
  end
  if not file.mapName then
    Check.fail(problem or path)
  end

  function watch.poll()
    if readChange(file) then
      reloadFiles(self, file)
    end
    local outcome = file.outcome
    file.outcome = nil
    if not outcome then
      return false
    end
    self.router:deliver()
    if outcome == true then
      return true
    end
    return nil, outcome
  end
  local close = watch.close
  function watch.close()
    close(watch)
    local character = self.router.driver.character
    self.watches, self.mapFiles, file.outcome =
      Data.without(self.watches, watch), Data.without(self.mapFiles, file), nil
    if character then
      character.sim.watches = Data.without(character.sim.watches, watch)
    end
  end

  table.insert(self.watches, watch)
  table.insert(self.mapFiles, file)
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
  local script, problem = runScript(text, name or "bindings")
  if not script then
    return nil, problem
  end
  local imported, message = tryFor(script, function()
    return self.router:configure(nil, parseRebinds(script.data))
  end)
  self.router:deliver()
  return imported, message
end

return Files
