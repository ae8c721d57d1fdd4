#include "model/project.h"

void project_free(Project *project)
{
    g_free(project->folder);
    g_free(project->summary);
    g_free(project->lack);
    g_free(project->remedy);
    g_strfreev(project->argv);
    g_strfreev(project->env);
    g_strfreev(project->visible);
    g_strfreev(project->frozen);
    g_strfreev(project->inputs);
    g_free(project->start);
    g_free(project);
}
