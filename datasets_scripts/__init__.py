"""The IU X-ray and Nature dataset builders."""
