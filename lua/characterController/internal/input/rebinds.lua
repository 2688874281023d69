--- A player's changes to the bindings, and the text that stores them.
local Binding = require("characterController.internal.input.binding")
local Controls = require("characterController.internal.input.controls")
local Fault = require("characterController.internal.input.fault")

local Rebinds = {}

--- By action. Each list stands in for the maps' bindings in one built-in scheme.
---@alias InputRebinds table<string, { type: InputActionType, schemes: table<string, InputBinding[]> }>

local VERSION = 1

--- A copy of `rebinds` in which the action has these lists.
---@param rebinds InputRebinds
---@param action InputAction
---@param lists table<string, InputBinding[]> By scheme.
---@return InputRebinds
function Rebinds.with(rebinds, action, lists)
  local changed, schemes = {}, {}
  for name, rebind in pairs(rebinds) do
    changed[name] = rebind
  end
  local old = rebinds[action.name]
  for scheme in pairs(Controls.schemes) do
    schemes[scheme] = lists[scheme] or (old and old.type == action.type and old.schemes[scheme]) or nil
  end
  changed[action.name] = { type = action.type, schemes = schemes }
  return changed
end

local function spellValue(value)
  if type(value) == "table" then
    local fields = {}
    for index, key in ipairs(Fault.names({}, value)) do
      fields[index] = key .. " = " .. spellValue(value[key])
    end
    return "{ " .. table.concat(fields, ", ") .. " }"
  elseif type(value) == "number" then
    local short = ("%.14g"):format(value)
    -- The C locale's decimal mark may be a comma.
    return ((tonumber(short) == value and short or ("%.17g"):format(value)):gsub(",", "."))
  end
  return type(value) == "string" and ("%q"):format(value) or tostring(value)
end

---@param rebinds InputRebinds
---@return string
function Rebinds.format(rebinds)
  local lines = { "return {", ("  version = %d,"):format(VERSION), "  actions = {" }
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
  local bindings = Binding.parseList(place, list, actionType)
  for index, binding in ipairs(bindings) do
    if binding.scheme ~= scheme then
      Fault.raise(Fault.at(place, index), ("expected a %s control, got a %s one"):format(scheme, binding.scheme))
    end
  end
  return bindings
end

local function parseAction(place, data)
  Fault.keys(place, data, { type = true, keyboardMouse = true, gamepad = true, touch = true })
  Fault.choice(Fault.at(place, "type"), "type", data.type, Binding.parts)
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
function Rebinds.parse(data)
  Fault.expect(data.version == VERSION, { "version" }, ("%d, which this release reads"):format(VERSION), data.version)
  Fault.keys({}, data, { version = true, actions = true })
  local rebinds = {}
  for _, name in ipairs(Fault.names({ "actions" }, data.actions)) do
    rebinds[name] = parseAction({ "actions", name }, data.actions[name])
  end
  return rebinds
end

return Rebinds
