// SDL's events, named and shaped as the methods of an input mapper.
#include "host.h"

static int push_key(lua_State *L, const SDL_KeyboardEvent *key) {
  if (key->repeat)
    return 0;
  lua_pushliteral(L, "key");
  lua_pushstring(L, SDL_GetScancodeName(key->keysym.scancode));
  lua_pushboolean(L, key->state == SDL_PRESSED);
  return 3;
}

static int push_mouse_button(lua_State *L, const SDL_MouseButtonEvent *button) {
  static const char *const names[] = {"left", "middle", "right", "x1", "x2"};
  if (button->button < 1 || button->button > SDL_arraysize(names))
    return 0;
  lua_pushliteral(L, "mouseButton");
  lua_pushstring(L, names[button->button - 1]);
  lua_pushboolean(L, button->state == SDL_PRESSED);
  return 3;
}

static int push_mouse_change(lua_State *L, const char *name, int x, int y) {
  lua_pushstring(L, name);
  lua_pushinteger(L, x);
  lua_pushinteger(L, y);
  return 3;
}

static int push_pad(lua_State *L, const char *name, SDL_JoystickID pad) {
  lua_pushstring(L, name);
  lua_pushinteger(L, pad);
  return 2;
}

static int push_pad_event(lua_State *L, const SDL_Event *event) {
  switch (event->type) {
  case SDL_CONTROLLERDEVICEADDED: // Also sent at the start for each pad that is plugged in.
    if (!SDL_GameControllerOpen(event->cdevice.which))
      return 0;
    return push_pad(L, "padAdded", SDL_JoystickGetDeviceInstanceID(event->cdevice.which));
  case SDL_CONTROLLERDEVICEREMOVED:
    SDL_GameControllerClose(SDL_GameControllerFromInstanceID(event->cdevice.which));
    return push_pad(L, "padRemoved", event->cdevice.which);
  case SDL_CONTROLLERBUTTONDOWN:
  case SDL_CONTROLLERBUTTONUP:
    push_pad(L, "padButton", event->cbutton.which);
    lua_pushstring(L, SDL_GameControllerGetStringForButton(event->cbutton.button));
    lua_pushboolean(L, event->cbutton.state == SDL_PRESSED);
    return 4;
  case SDL_CONTROLLERAXISMOTION:
    push_pad(L, "padAxis", event->caxis.which);
    lua_pushstring(L, SDL_GameControllerGetStringForAxis(event->caxis.axis));
    lua_pushnumber(L, SDL_max(event->caxis.value / 32767.0, -1));
    return 4;
  default:
    return 0;
  }
}

// Returns how many values it pushed: none for an event that scripts do not see.
static int push_event(lua_State *L, const SDL_Event *event) {
  switch (event->type) {
  case SDL_QUIT:
    lua_pushliteral(L, "quit");
    return 1;
  case SDL_WINDOWEVENT:
    if (event->window.event != SDL_WINDOWEVENT_FOCUS_LOST)
      return 0;
    lua_pushliteral(L, "focusLost");
    return 1;
  case SDL_KEYDOWN:
  case SDL_KEYUP:
    return push_key(L, &event->key);
  case SDL_MOUSEBUTTONDOWN:
  case SDL_MOUSEBUTTONUP:
    return push_mouse_button(L, &event->button);
  case SDL_MOUSEMOTION:
    return push_mouse_change(L, "mouseMotion", event->motion.xrel, event->motion.yrel);
  case SDL_MOUSEWHEEL:
    return push_mouse_change(L, "mouseWheel", event->wheel.x, event->wheel.y);
  default:
    return push_pad_event(L, event);
  }
}

static int poll_event(lua_State *L) {
  SDL_Event event;
  int count = 0;
  while (count == 0 && SDL_PollEvent(&event))
    count = push_event(L, &event);
  return count;
}

const luaL_Reg host_event_functions[] = {{"poll", poll_event}, {NULL, NULL}};
