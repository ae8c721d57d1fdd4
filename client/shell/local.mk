libclient_a_SOURCES += \
	client/commands/complete.c \
	client/commands/init.c \
	client/commands/prompt.c \
	client/shell/glance.c \
	client/shell/glance.h \
	client/shell/segment.c \
	client/shell/segment.h

shelldir = $(pkgdatadir)/shell
dist_shell_DATA = \
	client/shell/init.bash \
	client/shell/init.fish \
	client/shell/init.zsh \
	client/shell/starship.toml

bashcompletiondir = $(datadir)/bash-completion/completions
fishcompletiondir = $(datadir)/fish/vendor_completions.d
zshcompletiondir = $(datadir)/zsh/site-functions
dist_bashcompletion_DATA = client/shell/completions/darn
dist_fishcompletion_DATA = client/shell/completions/darn.fish
dist_zshcompletion_DATA = client/shell/completions/_darn

# `darn init` finds its scripts in the build tree's mirror of an installed one.
EXTRA_bin_darn_DEPENDENCIES = build-aux/shell.stamp
CLEANFILES += build-aux/shell.stamp
CLEANFILES += $(if $(filter ../../%,$(DATA_FROM_BIN)),, \
	$(addprefix bin/$(DATA_FROM_BIN)/shell/,$(notdir $(dist_shell_DATA))))

build-aux/shell.stamp: $(dist_shell_DATA)
	$(AM_V_GEN)$(call mirror,$(DATA_FROM_BIN)/shell,$(addprefix $(srcdir)/,$(dist_shell_DATA)))
	$(AM_V_at)touch $@
