#include "workspace/environment.h"

#include "lang/languages.h"
#include "model/hash.h"

#include <string.h>

/* clang-format off */
static const char *const locale_patterns[] = {"LANG", "LANGUAGE", "LC_*", "TZ", "TZDIR", NULL};

static const char *const session_patterns[] = {
    /* shells */
    "_", "PWD", "OLDPWD", "SHLVL", "SHELL", "PS?", "PROMPT", "PROMPT_COMMAND", "PROMPT_DIRTRIM",
    "HISTCONTROL", "HISTFILE*", "HISTIGNORE", "HISTSIZE", "HISTTIMEFORMAT", "BASH_*", "ZSH*",
    "STARSHIP_*", "DIRENV_*", "EDITOR", "VISUAL", "PAGER", "GIT_PAGER", "MANPAGER", "LESS", "LESSOPEN",
    "LESSCLOSE", "LESS_TERMCAP_*", "LS_COLORS", "LSCOLORS", "MANPATH", "INFOPATH",
    /* terminals */
    "TERM", "TERM_PROGRAM*", "TERM_SESSION_ID", "TERMINFO*", "COLORTERM", "COLORFGBG", "NO_COLOR",
    "COLUMNS", "LINES", "TMUX*", "STY", "WINDOW", "WINDOWID", "WINDOWPATH", "VTE_*", "KITTY_*",
    "KONSOLE_*", "ALACRITTY_*", "WEZTERM_*", "VSCODE_*", "NVIM*", "GPG_TTY",
    /* logins and desktops */
    "USER", "LOGNAME", "HOSTNAME", "MAIL", "MOTD_SHOWN", "SSH_*", "XDG_*", "DBUS_*", "DISPLAY",
    "WAYLAND_*", "XAUTHORITY", "XMODIFIERS", "DESKTOP_*", "SESSION_MANAGER", "GDM*", "GNOME_*",
    "GTK*", "KDE_*", "QT_*", "SYSTEMD_*", "INVOCATION_ID", "JOURNAL_STREAM", "WSL*", "DARN_*", NULL,
};
/* clang-format on */

static gboolean matches(const char *const *patterns, const char *name)
{
    for (; *patterns; patterns++)
        if (g_pattern_match_simple(*patterns, name))
            return TRUE;
    return FALSE;
}

static char *name_of(const char *entry)
{
    return g_strndup(entry, strcspn(entry, "="));
}

static gboolean is_stored(const char *name)
{
    return languages_is_toolchain_variable(name) || matches(locale_patterns, name);
}

static char *mark_of(const char *name, const char *value)
{
    return g_strdup_printf("%s=%04x", name,
                           (guint16)hash_add_string(hash_add_string(0, name), value));
}

void environment_split(GStrv env, GStrv *stored, GStrv *marks)
{
    g_autoptr(GStrvBuilder) kept = g_strv_builder_new();
    g_autoptr(GStrvBuilder) marked = g_strv_builder_new();

    for (char **entry = env; *entry; entry++) {
        g_autofree char *name = name_of(*entry);
        const char *value = strchr(*entry, '=');

        if (is_stored(name)) {
            g_strv_builder_add(kept, *entry);
        } else if (value && !matches(session_patterns, name)) {
            g_autofree char *mark = mark_of(name, value + 1);

            g_strv_builder_add(marked, mark);
        }
    }
    *stored = g_strv_builder_end(kept);
    *marks = g_strv_builder_end(marked);
}

GStrv environment_restore(GStrv stored, GStrv marks, GStrv own, GStrv *lost)
{
    g_autoptr(GStrvBuilder) missing = g_strv_builder_new();
    GStrv env = g_strdupv(stored);

    for (char **entry = own; *entry; entry++) {
        g_autofree char *name = name_of(*entry);
        const char *value = strchr(*entry, '=');

        if (value && !is_stored(name) && matches(session_patterns, name))
            env = g_environ_setenv(env, name, value + 1, FALSE);
    }
    for (char **entry = marks; *entry; entry++) {
        g_autofree char *name = name_of(*entry);
        const char *value = g_environ_getenv(own, name);
        g_autofree char *mark = value ? mark_of(name, value) : NULL;

        if (g_strcmp0(mark, *entry) == 0)
            env = g_environ_setenv(env, name, value, FALSE);
        else
            g_strv_builder_add(missing, name);
    }
    *lost = g_strv_builder_end(missing);
    if (!**lost)
        g_clear_pointer(lost, g_strfreev);
    return env;
}

Hash environment_digest(GStrv env)
{
    Hash digest = 0;

    for (char **entry = env; *entry; entry++) {
        g_autofree char *name = name_of(*entry);

        if (is_stored(name) || !matches(session_patterns, name))
            digest += hash_add_string(0, *entry);
    }
    return digest;
}
