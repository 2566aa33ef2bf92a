from django import template

from triage import problems

register = template.Library()
register.simple_tag(problems.current, name="current_problems")
