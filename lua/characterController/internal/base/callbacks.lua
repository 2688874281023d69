--- Lists of functions by name, which may be added to and removed from while they are being called.
local Data = require("characterController.internal.base.data")

local Callbacks = {}

--- An entry that has been removed has no callback.
---@alias Callbacks table<string, { callback: function? }[]>

Callbacks.NONE = {}

--- Adds to `owner[field]`, which is false while it is empty. Returns a function that removes the callback.
---@param owner table
---@param field string
---@param name string
---@param callback function
---@return fun()
function Callbacks.add(owner, field, name, callback)
  local entry = { callback = callback }
  local lists = owner[field] or {}
  lists[name] = Data.without(lists[name] or {})
  table.insert(lists[name], entry)
  owner[field] = lists
  return function()
    if entry.callback then
      entry.callback = nil
      lists[name] = #lists[name] > 1 and Data.without(lists[name], entry) or nil
      owner[field] = next(lists) ~= nil and lists
    end
  end
end

return Callbacks
